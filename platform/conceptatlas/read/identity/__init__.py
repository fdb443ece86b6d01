"""Which records are one paper, and which paper a reference names."""
