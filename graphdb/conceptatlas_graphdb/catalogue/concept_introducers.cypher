// The paper that named a concept or made it known.
// example: {"id": "transformer"}
MATCH (:Concept {id: $id})<-[e:INTRODUCES]-(d:Document)
RETURN d.id AS id, coalesce(e.weight, 1.0) AS weight
ORDER BY weight DESC, id
