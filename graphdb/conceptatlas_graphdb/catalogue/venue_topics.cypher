// The topics that lead in the papers of a venue.
// example: {"id": "acl", "limit": 10}
MATCH (:Venue {id: $id})<-[:PUBLISHED_IN]-(:Document)-[c:COVERS]->(t:Topic)
WHERE c.weight >= 0.2
RETURN t.id AS id, t.name AS name, count(*) AS documents
ORDER BY documents DESC, id LIMIT $limit
