// Where the best-known ideas came from.
MATCH (d:Document)-[:INTRODUCES]->(c:Concept)
RETURN c.name AS concept, c.uses AS papers, d.year AS year, d.title AS introduced_by
ORDER BY papers DESC, concept, introduced_by LIMIT 10
