// Who wrote the most of the papers that cover a topic.
// example: {"id": "t1", "limit": 10}
MATCH (:Topic {id: $id})<-[:COVERS]-(:Document)-[:WRITTEN_BY]->(a:Author)
RETURN a.id AS id, a.name AS name, count(*) AS documents
ORDER BY documents DESC, id LIMIT $limit
