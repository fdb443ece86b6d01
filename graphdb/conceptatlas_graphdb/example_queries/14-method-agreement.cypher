// How far the dependency methods agree. How many of each one's proposals are in `DEPENDS_ON`.
MATCH (a:Topic)-[c:CANDIDATE_DEPENDENCY]->(b:Topic)
OPTIONAL MATCH (a)-[d:DEPENDS_ON]->(b)
RETURN c.method AS method, count(*) AS proposed, count(d.weight) AS shared
ORDER BY method
