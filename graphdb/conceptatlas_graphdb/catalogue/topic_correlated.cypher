// The topics that tend to appear in the same papers as a topic.
// example: {"id": "t1", "limit": 10}
MATCH (:Topic {id: $id})-[e:CORRELATED_WITH]-(o:Topic)
RETURN o.id AS id, o.name AS name, max(e.weight) AS weight
ORDER BY weight DESC, id LIMIT $limit
