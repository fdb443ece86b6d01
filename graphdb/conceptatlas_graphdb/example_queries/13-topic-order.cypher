// The strongest dependencies between topics.
MATCH (later:Topic)-[d:DEPENDS_ON]->(earlier:Topic)
RETURN earlier.name AS learn, later.name AS before, d.weight AS weight
ORDER BY weight DESC, learn, before LIMIT 10
