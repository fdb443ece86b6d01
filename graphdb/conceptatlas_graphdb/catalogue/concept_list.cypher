// Every concept, those in the most maps first.
// example: {"offset": 1, "limit": 3}
MATCH (c:Concept)
RETURN c.id AS id, c.name AS name, c.documents AS documents
ORDER BY documents DESC, id SKIP $offset LIMIT $limit
