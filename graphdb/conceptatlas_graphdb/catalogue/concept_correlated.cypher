// The concepts that tend to appear in the same papers as a concept.
// example: {"id": "attention", "limit": 10}
MATCH (:Concept {id: $id})-[e:CORRELATED_WITH]-(o:Concept)
RETURN o.id AS id, o.name AS name, max(e.weight) AS weight
ORDER BY weight DESC, id LIMIT $limit
