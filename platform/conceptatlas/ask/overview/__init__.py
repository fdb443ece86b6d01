"""What an atlas holds, with no query."""
