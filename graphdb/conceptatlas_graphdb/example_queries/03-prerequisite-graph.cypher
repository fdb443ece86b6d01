// The prerequisites as a graph. Paths come back whole, and the web console draws them.
MATCH path = (:Concept {id: 'bert'})-[:DEPENDS_ON*1..2]->(:Concept)
RETURN path
