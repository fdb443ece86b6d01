// Chains of prerequisites. The strongest ones that go three steps back from BERT.
MATCH (:Concept {id: 'bert'})-[x:DEPENDS_ON]->(a:Concept)-[y:DEPENDS_ON]->(b:Concept)
      -[z:DEPENDS_ON]->(c:Concept)
RETURN c.name AS first, b.name AS second, a.name AS third, x.weight * y.weight * z.weight AS strength
ORDER BY strength DESC, first, second, third LIMIT 10
