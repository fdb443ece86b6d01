// The sum and the number of the years of the papers on each topic, for their mean.
// example: {}
MATCH (t:Topic)<-[:COVERS]-(d:Document)
WHERE d.year IS NOT NULL
RETURN t.id AS id, sum(d.year) AS years, count(*) AS documents
ORDER BY id
