// Every venue, the largest first.
// example: {}
MATCH (v:Venue)<-[:PUBLISHED_IN]-(:Document)
RETURN v.id AS id, v.name AS name, count(*) AS documents
ORDER BY documents DESC, id
