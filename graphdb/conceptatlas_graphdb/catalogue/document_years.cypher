// How many papers each year has.
// example: {}
MATCH (d:Document)
WHERE d.year IS NOT NULL AND coalesce(d.role, '') <> 'lesson'
RETURN d.year AS year, count(*) AS documents
ORDER BY year
