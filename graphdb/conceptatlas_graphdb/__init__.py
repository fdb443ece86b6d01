"""The graph: its schema, the Cypher catalogue and the two back ends."""
