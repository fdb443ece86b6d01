// An author's papers, newest first.
// example: {"id": "ada", "offset": 0, "limit": 10}
MATCH (:Author {id: $id})<-[:WRITTEN_BY]-(d:Document)
RETURN d.id AS id, d.year AS year
ORDER BY coalesce(year, 0) DESC, id SKIP $offset LIMIT $limit
