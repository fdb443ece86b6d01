"""A reading list in each of its formats."""
