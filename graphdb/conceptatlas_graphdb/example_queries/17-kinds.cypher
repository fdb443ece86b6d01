// The kinds of two methods.
MATCH (c:Concept)-[l:LINKED]->(m:Concept)
WHERE l.relation = 'kind_of' AND m.id IN ['language-model', 'topic-model']
RETURN m.name AS method, c.name AS kind, count(*) AS papers
ORDER BY papers DESC, method, kind LIMIT 20
