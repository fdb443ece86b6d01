// What builds on a concept, strongest first.
// example: {"id": "transformer"}
MATCH (:Concept {id: $id})<-[e:DEPENDS_ON]-(o:Concept)
RETURN o.id AS id, o.name AS name, e.weight AS weight, e.method AS method, e.reason AS reason,
       o.level AS level, o.documents AS documents
ORDER BY weight DESC, id
