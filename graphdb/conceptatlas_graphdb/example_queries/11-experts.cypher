// Who has written most on a concept, and when.
MATCH (:Concept {id: 'machine-translation'})<-[:MENTIONS]-(d:Document)-[:WRITTEN_BY]->(a:Author)
WITH a.id AS id, a.name AS author, count(*) AS papers, min(d.year) AS first, max(d.year) AS last
RETURN author, papers, first, last
ORDER BY papers DESC, id LIMIT 10
