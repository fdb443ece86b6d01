// What a concept is used for, by how many papers say so.
// example: {"id": "attention", "limit": 5}
MATCH (:Concept {id: $id})-[r:USED_FOR]->(c:Concept)
RETURN c.id AS id, c.name AS name, r.documents AS documents
ORDER BY documents DESC, id LIMIT $limit
