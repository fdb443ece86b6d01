// The topics that have a concept among their features.
// example: {"id": "bert"}
MATCH (:Concept {id: $id})<-[i:INCLUDES]-(t:Topic)
RETURN t.id AS id, t.name AS name, i.weight AS weight
ORDER BY weight DESC, id
