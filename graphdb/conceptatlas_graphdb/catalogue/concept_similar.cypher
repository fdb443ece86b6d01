// The concepts that are alike in meaning to a concept.
// example: {"id": "attention", "limit": 10}
MATCH (:Concept {id: $id})-[e:SIMILAR_TO]-(o:Concept)
RETURN o.id AS id, o.name AS name, max(e.weight) AS weight
ORDER BY weight DESC, id LIMIT $limit
