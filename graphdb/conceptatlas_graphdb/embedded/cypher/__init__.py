"""Answers a user's Cypher as Neo4j 5 does, or refuses it.

Ladybug's dialect means other things by the same words, and its planner gives wrong rows for some everyday
queries. So it only hands over whole columns (`store.py`). A query is parsed (`grammar.peg`) and translated
(`clauses.py`) into steps over batches of rows (`frames.py`).

A form is added together with its line in the generator that compares it with a real Neo4j,
benchmarks/robustness/cypher/. Where Neo4j's answer depends on its own storage, we refuse.
"""
