// The papers of a venue, counted by year.
// example: {"id": "acl"}
MATCH (:Venue {id: $id})<-[:PUBLISHED_IN]-(d:Document)
WHERE d.year IS NOT NULL
RETURN d.year AS year, count(*) AS documents
ORDER BY year
