// How many papers of each year hold a concept in their map.
// example: {"id": "attention"}
MATCH (:Concept {id: $id})<-[:MENTIONS]-(d:Document)
WHERE d.year IS NOT NULL AND coalesce(d.role, '') <> 'lesson'
RETURN d.year AS year, count(*) AS documents
ORDER BY year
