// The topics that are alike in meaning to a topic.
// example: {"id": "t1", "limit": 10}
MATCH (:Topic {id: $id})-[e:SIMILAR_TO]-(o:Topic)
RETURN o.id AS id, o.name AS name, max(e.weight) AS weight
ORDER BY weight DESC, id LIMIT $limit
