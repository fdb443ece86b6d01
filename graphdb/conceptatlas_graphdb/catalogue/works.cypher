// The works with these ids, each with the number of documents that cite it.
// example: {"ids": ["W1", "10.1000/memory", "unknown"]}
MATCH (w:Work)<-[:CITES]-(:Document)
WHERE w.id IN $ids
WITH w, count(*) AS cited_by
RETURN w.id AS id, w.title AS title, w.year AS year, w.authors AS authors, w.doi AS doi, w.url AS url, cited_by
ORDER BY id
