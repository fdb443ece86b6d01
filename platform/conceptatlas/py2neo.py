"""The atlas in py2neo, for notebooks that use it: results as a `Subgraph`, and an object model to each label.

py2neo is past its end of life, so it is an extra, and nothing else here rests on it.
"""

from collections.abc import Iterator
from typing import Any

from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas_graphdb.schema import NODES

try:
    from py2neo import Node, Relationship, Subgraph
    from py2neo.ogm import Model, Property
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("This needs py2neo: pip install py2neo") from error

__all__ = ["Author", "Concept", "Document", "Topic", "Venue", "Work", "to_subgraph"]


def to_subgraph(result: ConceptMap | ReadingList) -> Subgraph:
    """A concept map or a reading list as nodes and relationships that are bound to no database."""
    if isinstance(result, ConceptMap):
        return _map_subgraph(result)
    if isinstance(result, ReadingList):
        return _list_subgraph(result)
    raise TypeError(f"to_subgraph takes a ConceptMap or a ReadingList, not a {type(result).__name__}.")


def _node(label: str, /, **properties: Any) -> Node:
    node = Node(label, **{name: value for name, value in properties.items() if value not in (None, "")})
    # With these, `Graph.merge` finds the nodes that a database has already.
    node.__primarylabel__, node.__primarykey__ = label, "id"
    return node


def _map_subgraph(concept_map: ConceptMap) -> Subgraph:
    document = _node("Document", id=concept_map.id, title=concept_map.title)
    concepts = {each.id: _node("Concept", id=each.id, name=each.name) for each in concept_map.concepts}
    relationships = [
        Relationship(document, "MENTIONS", concepts[concept.id], weight=concept.weight, rank=rank)
        for rank, concept in enumerate(concept_map.concepts, start=1)
    ]
    for link in concept_map.links:
        evidence = {"document": concept_map.id, "sentence": link.sentence, "phrase": link.phrase}
        source, target = concepts[link.source], concepts[link.target]
        relationships.append(Relationship(source, "LINKED", target, weight=link.weight, **evidence))
    return Subgraph([document], relationships)


def _list_subgraph(reading_list: ReadingList) -> Subgraph:
    steps = {
        step.number: _node(
            "Step",
            id=f"{reading_list.query}#{step.number}",
            query=reading_list.query,
            number=step.number,
            name=step.name,
            kind=step.kind,
            reason=step.reason,
        )
        for step in reading_list.steps
    }
    return Subgraph(steps.values(), list(_list_relationships(reading_list, steps)))


def _list_relationships(reading_list: ReadingList, steps: dict[int, Node]) -> Iterator[Relationship]:
    concepts = {
        step.concept: _node("Concept", id=step.concept, name=step.name)
        for step in reading_list.steps
        if not step.theme
    }
    for step in reading_list.steps:
        if step.concept is not None:
            yield Relationship(steps[step.number], "TEACHES", concepts[step.concept])
        for later in step.needed_for:
            yield Relationship(steps[step.number], "NEEDED_FOR", steps[later])
    for position, entry in enumerate(reading_list.entries, start=1):
        document = _node("Document", id=entry.id, title=entry.title, year=entry.year, url=entry.url)
        yield Relationship(steps[entry.step], "READ", document, position=position, reason=entry.reason)


class _Neighbours:
    """A model's neighbours along one type of edge, in order. It only reads.

    py2neo's own `RelatedTo` ignores the label at the far end, and saving a model rewrites those edges.
    """

    def __init__(self, edge: str, label: str, order: str = "r.weight DESC") -> None:
        self._match = f"{edge}(b:{label}) RETURN b ORDER BY {order}, b.id"
        self._label = label

    def __get__(self, model: Any, owner: type) -> Any:
        if model is None:
            return self
        node = model.__node__
        if node.graph is None:
            return []
        records = node.graph.run(f"MATCH (:{model.__primarylabel__} {{id: $id}}){self._match}", id=node["id"])
        return [_MODELS[self._label].wrap(record["b"]) for record in records]


def _model_of(label: str) -> Any:
    """A base class with the label's properties, from the schema."""
    properties = {field.name: Property() for field in NODES[label].properties}
    return type(Model)(f"_{label}", (Model,), {"__primarykey__": "id", **properties})


class Document(_model_of("Document")):  # type: ignore[misc]
    concepts = _Neighbours("-[r:MENTIONS]->", "Concept", "r.rank")
    introduces = _Neighbours("-[r:INTRODUCES]->", "Concept")
    topics = _Neighbours("-[r:COVERS]->", "Topic")
    authors = _Neighbours("-[r:WRITTEN_BY]->", "Author", "r.position")
    venues = _Neighbours("-[r:PUBLISHED_IN]->", "Venue", "b.name")
    cites = _Neighbours("-[r:CITES]->", "Document", "b.year")
    cited_by = _Neighbours("<-[r:CITES]-", "Document", "b.year")


class Work(_model_of("Work")):  # type: ignore[misc]
    cited_by = _Neighbours("<-[r:CITES]-", "Document", "b.year")


class Concept(_model_of("Concept")):  # type: ignore[misc]
    prerequisites = _Neighbours("-[r:DEPENDS_ON]->", "Concept")
    dependants = _Neighbours("<-[r:DEPENDS_ON]-", "Concept")
    papers = _Neighbours("<-[r:MENTIONS]-", "Document")
    taught_by = _Neighbours("<-[r:TEACHES]-", "Document")
    introduced_by = _Neighbours("<-[r:INTRODUCES]-", "Document")
    topics = _Neighbours("<-[r:INCLUDES]-", "Topic")


class Topic(_model_of("Topic")):  # type: ignore[misc]
    prerequisites = _Neighbours("-[r:DEPENDS_ON]->", "Topic")
    dependants = _Neighbours("<-[r:DEPENDS_ON]-", "Topic")
    concepts = _Neighbours("-[r:INCLUDES]->", "Concept")
    papers = _Neighbours("<-[r:COVERS]-", "Document")


class Author(_model_of("Author")):  # type: ignore[misc]
    papers = _Neighbours("<-[r:WRITTEN_BY]-", "Document", "b.year")


class Venue(_model_of("Venue")):  # type: ignore[misc]
    papers = _Neighbours("<-[r:PUBLISHED_IN]-", "Document", "b.year")


_MODELS = {model.__name__: model for model in (Document, Work, Concept, Topic, Author, Venue)}
