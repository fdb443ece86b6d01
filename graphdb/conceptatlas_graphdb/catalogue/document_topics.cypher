// A paper's topics, by their share of it.
// example: {"id": "bert"}
MATCH (:Document {id: $id})-[c:COVERS]->(t:Topic)
RETURN t.id AS id, t.name AS name, c.weight AS weight
ORDER BY weight DESC, id
