// The number of edges of each type, in the order of the schema.
// example: {}
MATCH ()-[:MENTIONS]->() WITH count(*) AS total RETURN 'MENTIONS' AS type, total AS count
UNION ALL
MATCH ()-[:LINKED]->() WITH count(*) AS total RETURN 'LINKED' AS type, total AS count
UNION ALL
MATCH ()-[:INTRODUCES]->() WITH count(*) AS total RETURN 'INTRODUCES' AS type, total AS count
UNION ALL
MATCH ()-[:TEACHES]->() WITH count(*) AS total RETURN 'TEACHES' AS type, total AS count
UNION ALL
MATCH ()-[:USED_FOR]->() WITH count(*) AS total RETURN 'USED_FOR' AS type, total AS count
UNION ALL
MATCH ()-[:EVALUATES]->() WITH count(*) AS total RETURN 'EVALUATES' AS type, total AS count
UNION ALL
MATCH ()-[:COVERS]->() WITH count(*) AS total RETURN 'COVERS' AS type, total AS count
UNION ALL
MATCH ()-[:INCLUDES]->() WITH count(*) AS total RETURN 'INCLUDES' AS type, total AS count
UNION ALL
MATCH ()-[:DEPENDS_ON]->() WITH count(*) AS total RETURN 'DEPENDS_ON' AS type, total AS count
UNION ALL
MATCH ()-[:CANDIDATE_DEPENDENCY]->() WITH count(*) AS total RETURN 'CANDIDATE_DEPENDENCY' AS type, total AS count
UNION ALL
MATCH ()-[:SIMILAR_TO]->() WITH count(*) AS total RETURN 'SIMILAR_TO' AS type, total AS count
UNION ALL
MATCH ()-[:CORRELATED_WITH]->() WITH count(*) AS total RETURN 'CORRELATED_WITH' AS type, total AS count
UNION ALL
MATCH ()-[:NARROWER_THAN]->() WITH count(*) AS total RETURN 'NARROWER_THAN' AS type, total AS count
UNION ALL
MATCH ()-[:CITES]->() WITH count(*) AS total RETURN 'CITES' AS type, total AS count
UNION ALL
MATCH ()-[:WRITTEN_BY]->() WITH count(*) AS total RETURN 'WRITTEN_BY' AS type, total AS count
UNION ALL
MATCH ()-[:PUBLISHED_IN]->() WITH count(*) AS total RETURN 'PUBLISHED_IN' AS type, total AS count
