// Chains of prerequisites. The strongest ones that lead up to one of the 50 commonest concepts.
MATCH (goal:Concept)
WITH goal.id AS top, goal.documents AS maps ORDER BY maps DESC, top LIMIT 50
MATCH (goal:Concept {id: top})-[x:DEPENDS_ON]->(middle:Concept)-[y:DEPENDS_ON]->(start:Concept)
RETURN start.name AS first, middle.name AS second, goal.name AS third, x.weight * y.weight AS strength
ORDER BY strength DESC, first, second, third LIMIT 10
