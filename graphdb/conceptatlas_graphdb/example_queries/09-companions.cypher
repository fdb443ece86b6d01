// The concepts that share the most maps with machine translation.
MATCH (c:Concept {id: 'machine-translation'})<-[:MENTIONS]-(:Document)-[:MENTIONS]->(other:Concept)
WHERE other.id <> c.id
RETURN other.name AS concept, count(*) AS papers
ORDER BY papers DESC, concept LIMIT 10
