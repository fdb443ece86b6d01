// For each of these papers and works, the papers that cite it.
// example: {"ids": ["10.1000/memory", "bare", "bert", "unknown"]}
// sort: citers
UNWIND $ids AS wanted
MATCH (n:Document {id: wanted})
OPTIONAL MATCH (n)<-[:CITES]-(d:Document)
RETURN n.id AS id, collect(d.id) AS citers
ORDER BY id
UNION ALL
UNWIND $ids AS wanted
MATCH (n:Work {id: wanted})
OPTIONAL MATCH (n)<-[:CITES]-(d:Document)
RETURN n.id AS id, collect(d.id) AS citers
ORDER BY id
