// The kinds and parts of a concept, those in the most maps first.
// example: {"id": "language-model", "limit": 10}
MATCH (:Concept {id: $id})<-[e:NARROWER_THAN]-(o:Concept)
RETURN o.id AS id, o.name AS name, e.weight AS weight, o.documents AS documents
ORDER BY documents DESC, id LIMIT $limit
