// Every work, the most cited first.
// example: {"offset": 0, "limit": 10}
// example: {"offset": 1, "limit": 1}
MATCH (w:Work)<-[:CITES]-(:Document)
RETURN w.id AS id, count(*) AS cited_by
ORDER BY cited_by DESC, id SKIP $offset LIMIT $limit
