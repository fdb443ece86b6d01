"""Files, books and services to documents."""
