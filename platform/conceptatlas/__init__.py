"""Concept Atlas: papers as a graph of ideas."""
