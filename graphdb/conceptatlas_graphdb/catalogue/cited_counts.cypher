// How often each of these papers is cited here.
// example: {"ids": ["bare", "bert", "unknown"]}
UNWIND $ids AS wanted
MATCH (d:Document {id: wanted})
RETURN d.id AS id, COUNT { MATCH (d)<-[:CITES]-() } AS cited_by
ORDER BY id
