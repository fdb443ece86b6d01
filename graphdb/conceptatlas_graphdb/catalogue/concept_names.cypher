// As `names`, for concepts alone, which every list and search asks for.
// example: {"ids": ["bert", "attention", "unknown"]}
UNWIND $ids AS wanted
MATCH (n:Concept {id: wanted})
RETURN 'concept' AS kind, n.id AS id, n.name AS name
ORDER BY id
