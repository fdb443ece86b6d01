"""The back end on a Neo4j server."""
