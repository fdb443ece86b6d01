"""One reader for each format of users' files."""
