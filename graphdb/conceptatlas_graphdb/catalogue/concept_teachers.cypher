// The lessons, surveys and tutorials from which a concept can be learned, the best first.
// example: {"id": "language-model"}
MATCH (:Concept {id: $id})<-[e:TEACHES]-(d:Document)
RETURN d.id AS id, e.weight AS weight
ORDER BY weight DESC, id
