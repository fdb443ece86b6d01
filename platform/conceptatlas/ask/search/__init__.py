"""Search over words, text vectors and concept maps."""
