// The methods used for a task, year by year.
MATCH (d:Document)-[:MENTIONS]->(m:Concept {kind: 'method'})-[l:LINKED]->(:Concept {id: 'machine-translation'})
WHERE l.relation = 'used_for' AND l.document = d.id AND d.year IS NOT NULL
RETURN d.year AS year, m.name AS method, count(*) AS papers
ORDER BY year DESC, papers DESC, method LIMIT 30
