"""The HTTP API, and the server for it and for the pages."""
