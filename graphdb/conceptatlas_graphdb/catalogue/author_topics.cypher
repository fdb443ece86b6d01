// The topics that lead in the papers of an author.
// example: {"id": "ada", "limit": 10}
MATCH (:Author {id: $id})<-[:WRITTEN_BY]-(:Document)-[c:COVERS]->(t:Topic)
WHERE c.weight >= 0.2
RETURN t.id AS id, t.name AS name, count(*) AS documents
ORDER BY documents DESC, id LIMIT $limit
