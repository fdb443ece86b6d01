// The venues of the papers that cover a topic, the commonest first.
// example: {"id": "t1", "limit": 10}
MATCH (:Topic {id: $id})<-[:COVERS]-(:Document)-[:PUBLISHED_IN]->(v:Venue)
RETURN v.id AS id, v.name AS name, count(*) AS documents
ORDER BY documents DESC, id LIMIT $limit
