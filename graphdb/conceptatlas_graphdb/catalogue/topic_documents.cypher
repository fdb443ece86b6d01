// The papers that give the largest share to a topic.
// example: {"id": "t1", "offset": 0, "limit": 10}
MATCH (:Topic {id: $id})<-[c:COVERS]-(d:Document)
RETURN d.id AS id, d.title AS title, d.year AS year, d.citation_count AS citation_count, c.weight AS weight
ORDER BY weight DESC, id SKIP $offset LIMIT $limit
