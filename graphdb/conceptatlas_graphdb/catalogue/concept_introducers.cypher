// The papers that named a concept or made it known.
// example: {"id": "bert"}
MATCH (:Concept {id: $id})<-[i:INTRODUCES]-(d:Document)
RETURN d.id AS id, d.title AS title, d.year AS year, d.citation_count AS citation_count, i.weight AS weight
ORDER BY weight DESC, id
