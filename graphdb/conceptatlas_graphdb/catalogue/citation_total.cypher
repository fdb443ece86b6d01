// The number of citations. Neo4j keeps it, and need not count.
// example: {}
MATCH ()-[:CITES]->()
RETURN count(*) AS citations
