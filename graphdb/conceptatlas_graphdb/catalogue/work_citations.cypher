// The papers that cite a work, most cited first.
// example: {"id": "10.1000/memory", "offset": 0, "limit": 10}
MATCH (:Work {id: $id})<-[:CITES]-(d:Document)
RETURN d.id AS id, d.citation_count AS citation_count
ORDER BY coalesce(citation_count, 0) DESC, id SKIP $offset LIMIT $limit
