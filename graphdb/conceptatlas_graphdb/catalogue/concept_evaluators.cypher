// The metrics and data that evaluate a concept, by how many papers say so.
// example: {"id": "machine-translation", "limit": 5}
MATCH (:Concept {id: $id})<-[r:EVALUATES]-(c:Concept)
RETURN c.id AS id, c.name AS name, r.documents AS documents
ORDER BY documents DESC, id LIMIT $limit
