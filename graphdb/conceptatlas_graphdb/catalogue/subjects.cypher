// Common concepts with strong prerequisites. The very commonest are too broad to have any.
// example: {"offset": 0, "limit": 3}
MATCH (c:Concept)-[e:DEPENDS_ON]->(:Concept)
WHERE e.weight >= 0.5
WITH c.id AS id, c.name AS name, c.documents AS documents, count(e) AS strong
RETURN id, name, documents, strong
ORDER BY strong * strong * documents DESC, id SKIP $offset LIMIT $limit
