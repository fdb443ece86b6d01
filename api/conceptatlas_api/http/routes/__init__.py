"""The routes under /api/v1. Each is a thin call into the product."""
