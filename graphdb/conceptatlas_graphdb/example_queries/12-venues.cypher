// Where work on a concept is published.
MATCH (:Concept {id: 'language-model'})<-[:MENTIONS]-(:Document)-[:PUBLISHED_IN]->(v:Venue)
RETURN v.name AS venue, count(*) AS papers
ORDER BY papers DESC, venue LIMIT 10
