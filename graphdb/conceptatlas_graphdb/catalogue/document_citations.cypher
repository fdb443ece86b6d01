// The papers that cite a paper, most cited first.
// example: {"id": "bert", "offset": 0, "limit": 10}
MATCH (:Document {id: $id})<-[:CITES]-(d:Document)
RETURN d.id AS id, d.citation_count AS citation_count
ORDER BY coalesce(citation_count, 0) DESC, id SKIP $offset LIMIT $limit
