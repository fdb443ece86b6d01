// A paper's venues: its own, and then the others of a joint conference.
// example: {"id": "bert"}
MATCH (:Document {id: $id})-[p:PUBLISHED_IN]->(v:Venue)
RETURN v.id AS id, v.name AS name, p.position AS position
ORDER BY position, id
