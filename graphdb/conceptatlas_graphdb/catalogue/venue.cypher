// A venue, with the number of papers and their span of years.
// example: {"id": "acl"}
MATCH (v:Venue {id: $id})<-[:PUBLISHED_IN]-(d:Document)
RETURN v.id AS id, v.name AS name, count(*) AS documents, min(d.year) AS first_year, max(d.year) AS last_year
ORDER BY id
