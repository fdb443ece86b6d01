"""Questions to one generation of an atlas."""
