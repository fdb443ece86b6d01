// The papers with these ids, each with its own venue and its authors in order.
// example: {"ids": ["bert", "attention", "bare", "odd", "unknown"]}
// sort: authors by position
UNWIND $ids AS wanted
WITH DISTINCT wanted
MATCH (d:Document {id: wanted})
OPTIONAL MATCH (d)-[:PUBLISHED_IN {position: 1}]->(v:Venue)
OPTIONAL MATCH (d)-[w:WRITTEN_BY]->(a:Author)
WITH d, v,
     collect(CASE WHEN a.id IS NOT NULL
             THEN {position: coalesce(w.position, 9999), id: a.id, name: coalesce(a.name, a.id)} END) AS authors
RETURN d.id AS id, d.title AS title, d.abstract AS abstract, d.year AS year, d.url AS url, d.doi AS doi,
       d.language AS language, d.label AS label, d.keywords AS keywords, d.citation_count AS citation_count,
       d.role AS role, d.book AS book, d.position AS position, d.retracted AS retracted, d.level AS level,
       v.id AS venue_id, v.name AS venue, authors
ORDER BY id
