// The concepts of these papers' maps, with their kinds. Each paper's best comes first.
// example: {"ids": ["bert", "bare", "unknown"]}
UNWIND $ids AS wanted
MATCH (d:Document {id: wanted})-[m:MENTIONS]->(c:Concept)
RETURN d.id AS id, coalesce(c.name, c.id) AS name, c.kind AS kind, coalesce(m.rank, 9999) AS rank
ORDER BY id, rank, name
