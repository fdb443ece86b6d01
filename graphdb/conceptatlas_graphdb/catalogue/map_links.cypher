// The links of a paper's map, strongest first. MENTIONS anchors it, as no index finds a link by its paper.
// example: {"id": "bert"}
MATCH (:Document {id: $id})-[:MENTIONS]->(a:Concept)-[l:LINKED]->(b:Concept)
WHERE l.document = $id
RETURN a.id AS source, b.id AS target, l.weight AS weight, l.sentence AS sentence, l.phrase AS phrase,
       l.relation AS relation
ORDER BY weight DESC, source, target
