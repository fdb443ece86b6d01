// Every dependency between topics that a method proposes, each method's strongest first.
// example: {}
MATCH (a:Topic)-[e:CANDIDATE_DEPENDENCY]->(b:Topic)
RETURN e.method AS method, a.id AS topic, b.id AS prerequisite, e.weight AS weight
ORDER BY method, weight DESC, topic, prerequisite
