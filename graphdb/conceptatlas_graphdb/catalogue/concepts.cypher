// The concepts with these ids.
// example: {"ids": ["bert", "attention", "unknown"]}
MATCH (c:Concept) WHERE c.id IN $ids
RETURN c.id AS id, c.name AS name, c.aliases AS aliases, c.documents AS documents, c.uses AS uses,
       c.first_year AS first_year, c.level AS level
ORDER BY id
