// The papers that cover a topic, counted by year.
// example: {"id": "t1"}
MATCH (:Topic {id: $id})<-[:COVERS]-(d:Document)
WHERE d.year IS NOT NULL
RETURN d.year AS year, count(*) AS documents
ORDER BY year
