// A concept.
// example: {"id": "bert"}
MATCH (c:Concept {id: $id})
RETURN c.id AS id, c.name AS name, c.aliases AS aliases, c.documents AS documents, c.uses AS uses,
       c.first_year AS first_year, c.level AS level, c.kind AS kind, c.definition AS definition,
       c.defined_in AS defined_in
ORDER BY id
