// The foundations of the field. The concepts that most others build on directly.
MATCH (later:Concept)-[:DEPENDS_ON]->(c:Concept)
RETURN c.name AS concept, count(*) AS dependants
ORDER BY dependants DESC, concept LIMIT 10
