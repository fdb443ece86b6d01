"""What kind of paper each is, what it introduced, and how much it matters."""
