// The titles of the papers with these ids, and whether each was retracted.
// example: {"ids": ["bare", "bert", "unknown"]}
UNWIND $ids AS wanted
MATCH (d:Document {id: wanted})
RETURN d.id AS id, d.title AS title, d.retracted AS retracted
ORDER BY id
