// Every dependency between topics: learn `prerequisite` before `topic`.
// example: {}
MATCH (a:Topic)-[e:DEPENDS_ON]->(b:Topic)
RETURN a.id AS topic, b.id AS prerequisite, e.weight AS weight, e.method AS method, e.reason AS reason
ORDER BY topic, prerequisite
