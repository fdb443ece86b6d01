// All that is cited, grouped by how often.
// example: {}
// sort: ids
MATCH ()-[:CITES]->(n)
WITH n.id AS id, count(*) AS cited_by
WHERE id IS NOT NULL
RETURN cited_by, collect(id) AS ids
ORDER BY cited_by
