"""Advice for a label, relationship type or property that the schema does not have."""

from collections.abc import Iterable
from difflib import get_close_matches

from conceptatlas_graphdb.guard.query_text import QueryText
from conceptatlas_graphdb.schema import EDGES, NODES

PROPERTIES = {
    **{label: [field.name for field in node.properties] for label, node in NODES.items()},
    **{name: [field.name for field in edge.properties] for name, edge in EDGES.items()},
}
ALL_PROPERTIES = sorted({name for names in PROPERTIES.values() for name in names})
# What people call these things before they have seen the schema.
_SYNONYMS = {
    "paper": "Document",
    "article": "Document",
    "person": "Author",
    "prerequisite": "DEPENDS_ON",
    "requires": "DEPENDS_ON",
    "authored": "WRITTEN_BY",
    "wrote": "WRITTEN_BY",
    "name": "title",
    "title": "name",
    "score": "weight",
}


def unknown_label(name: str) -> str:
    return f"There is no label {name}. {_advice(name, NODES)}"


def unknown_type(name: str) -> str:
    return f"There is no relationship type {name}. {_advice(name, EDGES)}"


def unknown_property(name: str, owner: str | None) -> str:
    if owner is None:
        return f"There is no property {name}. {_advice(name, ALL_PROPERTIES)}"
    return f"{owner} has no property {name}. {_advice(name, PROPERTIES[owner])}"


def owner_of(query: QueryText, variable: str) -> str | None:
    """The label or type that the query gives a variable, as in `(d:Document)`."""
    for index, token in enumerate(query.tokens):
        declared = token.is_name and token.name == variable and query.at(index + 1).code == ":"
        if declared and query.at(index + 2).name in PROPERTIES:
            return query.at(index + 2).name
    return None


def _advice(name: str, known: Iterable[str]) -> str:
    by_lower_case = {candidate.lower(): candidate for candidate in known}
    synonym = _SYNONYMS.get(name.lower()) or _SYNONYMS.get(name.lower().removesuffix("s"), "")
    meant = synonym if synonym.lower() in by_lower_case and name.lower() not in by_lower_case else name
    if near := get_close_matches(meant.lower(), by_lower_case, n=1, cutoff=0.7):
        return f"Did you mean {by_lower_case[near[0]]}?"
    return f"There are: {', '.join(by_lower_case.values())}." if by_lower_case else "It has none."
