"""A concept map as a picture."""
