// The chains of prerequisites from a goal down to a start that have the fewest links, eight at most.
// example: {"goal": "bert", "start": "word-alignment"}
// ladybug: allShortestPaths((a)-[:DEPENDS_ON*1..8]->(b)) => (a)-[:DEPENDS_ON* ALL SHORTEST 1..8]->(b)
// ladybug: [n IN nodes(p) | n.id] => properties(nodes(p), 'id')
MATCH (a:Concept {id: $goal}), (b:Concept {id: $start}), p = allShortestPaths((a)-[:DEPENDS_ON*1..8]->(b))
RETURN [n IN nodes(p) | n.id] AS ids
