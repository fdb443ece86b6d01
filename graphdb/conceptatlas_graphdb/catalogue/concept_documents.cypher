// The papers whose maps hold a concept, those that are most about it first.
// example: {"id": "attention", "offset": 0, "limit": 10}
// example: {"id": "attention", "offset": 1, "limit": 1}
MATCH (:Concept {id: $id})<-[m:MENTIONS]-(d:Document)
RETURN d.id AS id, m.weight AS weight
ORDER BY weight DESC, id SKIP $offset LIMIT $limit
