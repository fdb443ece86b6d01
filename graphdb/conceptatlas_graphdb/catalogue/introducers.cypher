// Every paper that introduced a concept, with the uses of its most used one.
// example: {}
MATCH (d:Document)-[:INTRODUCES]->(c:Concept)
RETURN d.id AS id, max(coalesce(c.uses, 0)) AS uses
ORDER BY id
