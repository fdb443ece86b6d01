// The concepts that a paper named or made known.
// example: {"id": "bert"}
MATCH (:Document {id: $id})-[i:INTRODUCES]->(c:Concept)
RETURN c.id AS id, c.name AS name, i.weight AS weight
ORDER BY weight DESC, id
