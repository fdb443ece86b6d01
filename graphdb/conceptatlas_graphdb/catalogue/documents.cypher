// The papers with these ids, each with its own venue.
// example: {"ids": ["bert", "attention", "bare", "odd", "unknown"]}
UNWIND $ids AS wanted
WITH DISTINCT wanted
MATCH (d:Document {id: wanted})
OPTIONAL MATCH (d)-[:PUBLISHED_IN {position: 1}]->(v:Venue)
RETURN d.id AS id, d.title AS title, d.abstract AS abstract, d.year AS year, d.url AS url, d.doi AS doi,
       d.language AS language, d.label AS label, d.keywords AS keywords, d.citation_count AS citation_count,
       d.role AS role, d.book AS book, d.position AS position, d.retracted AS retracted, d.level AS level,
       v.id AS venue_id, v.name AS venue
ORDER BY id
