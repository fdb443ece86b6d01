"""The concept map of a stored paper, or of any text."""
