"""Compares the embedded graph with a real Neo4j, on queries that are generated from the schema."""
