// Every paper that covers a topic, with the topic's share of it.
// example: {"id": "t1"}
MATCH (:Topic {id: $id})<-[c:COVERS]-(d:Document)
RETURN d.id AS id, coalesce(c.weight, 1.0) AS weight
ORDER BY id
