// A concept's rise by year. The papers whose maps hold it, beside all of that year's papers.
MATCH (:Concept {id: 'bert'})<-[:MENTIONS]-(d:Document)
WITH d.year AS year, count(*) AS papers
MATCH (other:Document) WHERE other.year = year
WITH year, papers, count(*) AS total
RETURN year, papers, round(100.0 * papers / total, 1) AS percent
ORDER BY year
