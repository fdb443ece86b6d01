// Who wrote the most of the papers of a venue.
// example: {"id": "acl", "limit": 10}
MATCH (:Venue {id: $id})<-[:PUBLISHED_IN]-(:Document)-[:WRITTEN_BY]->(a:Author)
RETURN a.id AS id, a.name AS name, count(*) AS documents
ORDER BY documents DESC, id LIMIT $limit
