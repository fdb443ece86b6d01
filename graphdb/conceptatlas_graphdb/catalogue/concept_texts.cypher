// The lessons, surveys and tutorials that teach a concept, and the papers that introduced it; of each, the best first.
// example: {"id": "language-model"}
// example: {"id": "transformer"}
MATCH (:Concept {id: $id})<-[e:TEACHES]-(d:Document)
RETURN true AS teaches, d.id AS id, coalesce(e.weight, 1.0) AS weight, d.role AS role, d.retracted AS retracted
ORDER BY weight DESC, id
UNION ALL
MATCH (:Concept {id: $id})<-[e:INTRODUCES]-(d:Document)
RETURN false AS teaches, d.id AS id, coalesce(e.weight, 1.0) AS weight, d.role AS role, d.retracted AS retracted
ORDER BY weight DESC, id
