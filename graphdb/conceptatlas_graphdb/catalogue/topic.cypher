// A topic.
// example: {"id": "t1"}
MATCH (t:Topic {id: $id})
RETURN t.id AS id, t.name AS name, t.phrases AS phrases, t.coherence AS coherence, t.level AS level
ORDER BY id
