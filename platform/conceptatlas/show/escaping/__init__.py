"""What keeps a user's text plain text in each output format."""
