// The topics to learn before a topic, strongest first.
// example: {"id": "t1"}
MATCH (:Topic {id: $id})-[e:DEPENDS_ON]->(o:Topic)
RETURN o.id AS id, o.name AS name, e.weight AS weight, e.method AS method, e.reason AS reason
ORDER BY weight DESC, id
