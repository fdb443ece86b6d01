// Every paper, in the order of the ids.
// example: {"offset": 1, "limit": 3}
MATCH (d:Document)
RETURN d.id AS id
ORDER BY id SKIP $offset LIMIT $limit
