// For each of these papers, the names of its map's concepts, best first.
// example: {"ids": ["bert", "bare", "unknown"]}
// sort: concepts by rank
UNWIND $ids AS wanted
MATCH (d:Document {id: wanted})
OPTIONAL MATCH (d)-[m:MENTIONS]->(c:Concept)
RETURN d.id AS id,
       collect(CASE WHEN c.name IS NOT NULL THEN {rank: coalesce(m.rank, 9999), name: c.name} END) AS concepts
ORDER BY id
