// The names of the nodes with these ids, and the titles of the papers.
// example: {"concept": ["bert"], "topic": ["t1"], "author": ["ada", "unknown"], "venue": [], "document": ["bare"]}
UNWIND $concept AS wanted MATCH (n:Concept {id: wanted}) RETURN 'concept' AS kind, n.id AS id, n.name AS name
UNION ALL
UNWIND $topic AS wanted MATCH (n:Topic {id: wanted}) RETURN 'topic' AS kind, n.id AS id, n.name AS name
UNION ALL
UNWIND $author AS wanted MATCH (n:Author {id: wanted}) RETURN 'author' AS kind, n.id AS id, n.name AS name
UNION ALL
UNWIND $venue AS wanted MATCH (n:Venue {id: wanted}) RETURN 'venue' AS kind, n.id AS id, n.name AS name
UNION ALL
UNWIND $document AS wanted MATCH (n:Document {id: wanted}) RETURN 'document' AS kind, n.id AS id, n.title AS name
