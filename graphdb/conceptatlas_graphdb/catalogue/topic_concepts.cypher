// The concepts that make up a topic, strongest first.
// example: {"id": "t1", "limit": 10}
MATCH (:Topic {id: $id})-[i:INCLUDES]->(c:Concept)
RETURN c.id AS id, c.name AS name, i.weight AS weight
ORDER BY weight DESC, id LIMIT $limit
