"""Kills, damaged files and generated queries."""
