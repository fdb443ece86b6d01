// A venue's papers, newest first.
// example: {"id": "acl", "offset": 0, "limit": 10}
MATCH (:Venue {id: $id})<-[:PUBLISHED_IN]-(d:Document)
RETURN d.id AS id, d.year AS year
ORDER BY coalesce(year, 0) DESC, id SKIP $offset LIMIT $limit
