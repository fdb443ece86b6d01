// The papers that are most typical of a topic. A large share of a bare title says little, so it counts for less.
// example: {"id": "t1", "offset": 0, "limit": 10}
MATCH (:Topic {id: $id})<-[c:COVERS]-(d:Document)
RETURN d.id AS id, c.weight AS weight,
       c.weight * CASE WHEN d.abstract IS NULL THEN 0.5 ELSE 1.0 END AS typicality
ORDER BY typicality DESC, id SKIP $offset LIMIT $limit
