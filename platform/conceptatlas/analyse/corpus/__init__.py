"""The stages over the whole corpus."""
