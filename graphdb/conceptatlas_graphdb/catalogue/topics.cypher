// Every topic with the number of papers that cover it, largest first.
// example: {}
MATCH (t:Topic)
OPTIONAL MATCH (t)<-[c:COVERS]-(:Document)
WITH t.id AS topic, count(c.weight) AS documents
MATCH (t:Topic {id: topic})
RETURN t.id AS id, t.name AS name, t.phrases AS phrases, t.coherence AS coherence, t.level AS level, documents
ORDER BY documents DESC, id
