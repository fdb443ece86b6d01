"""The ranker and the objective by which a reading list is chosen."""
