// Every tie of likeness or of shared papers between two topics.
// example: {}
MATCH (a:Topic)-[e:SIMILAR_TO|CORRELATED_WITH]->(b:Topic)
RETURN a.id AS source, b.id AS target, e.weight AS weight
ORDER BY source, target, weight
