// The concepts that lead in the maps of the papers of an author.
// example: {"id": "ada", "limit": 10}
MATCH (:Author {id: $id})<-[:WRITTEN_BY]-(:Document)-[m:MENTIONS]->(c:Concept)
WHERE m.rank <= 5
RETURN c.id AS id, c.name AS name, count(*) AS documents
ORDER BY documents DESC, id LIMIT $limit
