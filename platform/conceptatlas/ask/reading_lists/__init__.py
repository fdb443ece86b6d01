"""Reading lists and learning paths."""
