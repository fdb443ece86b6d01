// The data sets and metrics of a task.
MATCH (c:Concept)-[r:EVALUATES|USED_FOR]->(:Concept {id: 'machine-translation'})
WHERE c.kind IN ['data', 'metric']
RETURN c.kind AS kind, c.name AS name, sum(r.documents) AS papers
ORDER BY papers DESC, name LIMIT 10
