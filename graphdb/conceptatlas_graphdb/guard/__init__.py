"""What a user's query must pass, on either back end."""
