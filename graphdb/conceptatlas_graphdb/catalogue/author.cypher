// An author, with the number of papers and their span of years.
// example: {"id": "ada"}
MATCH (a:Author {id: $id})<-[:WRITTEN_BY]-(d:Document)
RETURN a.id AS id, a.name AS name, count(*) AS documents, min(d.year) AS first_year, max(d.year) AS last_year
ORDER BY id
