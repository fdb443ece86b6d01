// The number of nodes of each label, in the order of the schema.
// example: {}
MATCH (n:Document) WITH count(*) AS total RETURN 'Document' AS label, total AS count
UNION ALL
MATCH (n:Work) WITH count(*) AS total RETURN 'Work' AS label, total AS count
UNION ALL
MATCH (n:Concept) WITH count(*) AS total RETURN 'Concept' AS label, total AS count
UNION ALL
MATCH (n:Topic) WITH count(*) AS total RETURN 'Topic' AS label, total AS count
UNION ALL
MATCH (n:Author) WITH count(*) AS total RETURN 'Author' AS label, total AS count
UNION ALL
MATCH (n:Venue) WITH count(*) AS total RETURN 'Venue' AS label, total AS count
