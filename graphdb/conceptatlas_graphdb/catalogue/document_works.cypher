// The works that a paper cites.
// example: {"id": "bert"}
MATCH (:Document {id: $id})-[:CITES]->(w:Work)
RETURN w.id AS id
ORDER BY id
