// What a topic is a kind or part of.
// example: {"id": "t2", "limit": 10}
MATCH (:Topic {id: $id})-[e:NARROWER_THAN]->(o:Topic)
RETURN o.id AS id, o.name AS name, e.weight AS weight
ORDER BY weight DESC, id LIMIT $limit
