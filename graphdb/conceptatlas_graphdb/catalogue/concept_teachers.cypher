// The lessons, surveys and tutorials from which a concept can be learned, the best first.
// example: {"id": "language-model"}
MATCH (:Concept {id: $id})<-[e:TEACHES]-(d:Document)
RETURN d.id AS id, coalesce(e.weight, 1.0) AS weight
ORDER BY weight DESC, id
