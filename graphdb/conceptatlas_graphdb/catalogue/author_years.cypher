// The papers of an author, counted by year.
// example: {"id": "ada"}
MATCH (:Author {id: $id})<-[:WRITTEN_BY]-(d:Document)
WHERE d.year IS NOT NULL
RETURN d.year AS year, count(*) AS documents
ORDER BY year
