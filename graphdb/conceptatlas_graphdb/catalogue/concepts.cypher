// The concepts with these ids.
// example: {"ids": ["bert", "attention", "unknown"]}
UNWIND $ids AS wanted
WITH DISTINCT wanted
MATCH (c:Concept {id: wanted})
RETURN c.id AS id, c.name AS name, c.aliases AS aliases, c.documents AS documents, c.uses AS uses,
       c.first_year AS first_year, c.level AS level, c.kind AS kind, c.definition AS definition,
       c.defined_in AS defined_in
ORDER BY id
