// The concepts of a paper's map, best first.
// example: {"id": "bert"}
MATCH (:Document {id: $id})-[m:MENTIONS]->(c:Concept)
RETURN c.id AS id, c.name AS name, m.weight AS weight, m.rank AS rank, c.kind AS kind
ORDER BY rank, id
