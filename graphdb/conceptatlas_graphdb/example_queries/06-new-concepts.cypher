// The newcomers that spread furthest. Concepts that first appeared in 2015 or later.
MATCH (c:Concept) WHERE c.first_year >= 2015
RETURN c.name AS concept, c.first_year AS since, c.uses AS papers
ORDER BY papers DESC, concept LIMIT 10
