// The concepts that lead in the maps of the papers of a venue.
// example: {"id": "acl", "limit": 10}
MATCH (:Venue {id: $id})<-[:PUBLISHED_IN]-(:Document)-[m:MENTIONS]->(c:Concept)
WHERE m.rank <= 5
RETURN c.id AS id, c.name AS name, count(*) AS documents
ORDER BY documents DESC, id LIMIT $limit
