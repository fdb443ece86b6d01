// The citations whose two ends are both among these papers.
// example: {"ids": ["bert", "transformer", "attention"]}
MATCH (a:Document)-[:CITES]->(b:Document)
WHERE a.id IN $ids AND b.id IN $ids
RETURN a.id AS citing, b.id AS cited
ORDER BY citing, cited
