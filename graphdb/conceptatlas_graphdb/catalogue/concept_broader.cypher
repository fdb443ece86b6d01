// What a concept is a kind or part of.
// example: {"id": "bert", "limit": 10}
MATCH (:Concept {id: $id})-[e:NARROWER_THAN]->(o:Concept)
RETURN o.id AS id, o.name AS name, e.weight AS weight
ORDER BY weight DESC, id LIMIT $limit
