// What to learn before BERT, and why.
MATCH (:Concept {id: 'bert'})-[d:DEPENDS_ON]->(before:Concept)
RETURN before.name AS prerequisite, d.weight AS weight, d.reason AS reason
ORDER BY weight DESC, prerequisite
