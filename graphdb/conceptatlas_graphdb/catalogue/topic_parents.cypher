// Every topic, with the broader ones that it is under. The strongest comes last.
// example: {}
MATCH (t:Topic)
OPTIONAL MATCH (t)-[e:NARROWER_THAN]->(p:Topic)
RETURN t.id AS id, t.name AS name, p.id AS parent, coalesce(e.weight, 0.0) AS weight
ORDER BY id, weight, parent
