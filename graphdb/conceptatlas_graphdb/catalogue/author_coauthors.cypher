// Who wrote the most papers with an author.
// example: {"id": "ada", "limit": 10}
MATCH (:Author {id: $id})<-[:WRITTEN_BY]-(:Document)-[:WRITTEN_BY]->(a:Author)
WHERE a.id <> $id
RETURN a.id AS id, a.name AS name, count(*) AS documents
ORDER BY documents DESC, id LIMIT $limit
