// The venues of the papers of an author, the commonest first.
// example: {"id": "ada", "limit": 10}
MATCH (:Author {id: $id})<-[:WRITTEN_BY]-(:Document)-[:PUBLISHED_IN]->(v:Venue)
RETURN v.id AS id, v.name AS name, count(*) AS documents
ORDER BY documents DESC, id LIMIT $limit
