// What to learn before each of these concepts, strongest first.
// example: {"ids": ["transformer", "attention"]}
MATCH (c:Concept)-[e:DEPENDS_ON]->(o:Concept) WHERE c.id IN $ids
RETURN c.id AS concept, o.id AS id, o.name AS name, e.weight AS weight, e.method AS method, e.reason AS reason,
       o.level AS level, o.documents AS documents
ORDER BY concept, weight DESC, id
