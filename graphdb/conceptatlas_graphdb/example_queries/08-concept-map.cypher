// A paper's concept map. Here, of the paper that introduced BERT; start from `{id: ...}` for another.
MATCH (:Concept {id: 'bert'})<-[:INTRODUCES]-(d:Document)
      -[:MENTIONS]->(a:Concept)-[l:LINKED]->(b:Concept)
WITH d, a, l, b WHERE l.document = d.id
RETURN a.name AS source, l.phrase AS phrase, b.name AS target
ORDER BY l.weight DESC, source, target
