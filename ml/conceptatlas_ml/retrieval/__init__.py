"""Ranking documents for a query."""
