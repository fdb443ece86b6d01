"""Concept maps: reading them, making them for new texts, and drawing them."""
