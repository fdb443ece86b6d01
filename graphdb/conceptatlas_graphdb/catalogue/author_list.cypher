// Every author, those with the most papers first.
// example: {"offset": 1, "limit": 3}
MATCH (a:Author)<-[:WRITTEN_BY]-(:Document)
RETURN a.id AS id, a.name AS name, count(*) AS documents
ORDER BY documents DESC, id SKIP $offset LIMIT $limit
