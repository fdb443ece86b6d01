// What is compared with BERT, and with hidden Markov models.
MATCH (m:Concept)-[l:LINKED]-(c:Concept)
WHERE l.relation = 'compared_with' AND m.id IN ['bert', 'hidden-markov-model']
RETURN m.name AS method, c.name AS rival, count(*) AS papers
ORDER BY papers DESC, method, rival LIMIT 20
