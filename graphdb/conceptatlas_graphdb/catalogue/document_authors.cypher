// The authors of each of these papers, in order. One with none has a row of nulls.
// example: {"ids": ["bert", "attention", "bare", "odd", "unknown"]}
UNWIND $ids AS wanted
MATCH (d:Document {id: wanted})
OPTIONAL MATCH (d)-[w:WRITTEN_BY]->(a:Author)
RETURN d.id AS paper, w.position AS position, a.id AS id, a.name AS name
ORDER BY paper, position, id
