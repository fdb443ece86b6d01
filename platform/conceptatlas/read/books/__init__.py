"""Textbooks to lessons."""
