"""A generation's nodes and edges, as the tables that either back end loads. They are made when asked for."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.people import gather_venues
from conceptatlas.analyse.corpus.joining.rows import numbers, with_columns
from conceptatlas.analyse.task import Inputs
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.corpus_tables import SCHEMAS
from conceptatlas.store.generation import GRAPH_SOURCES
from conceptatlas.store.layers import Layers, Rows
from conceptatlas.store.parquet import among
from conceptatlas_graphdb.schema import EDGE_TABLES, NODES
from conceptatlas_graphdb.tables import conform
from conceptatlas_ml.papers.role_names import Role

Tables = dict[str, pa.Table]

FEATURES_PUBLISHED = 20
SHARED_LABELS = tuple(label for label in NODES if label != "Document")
CORPUS_TABLES = {"Document": "documents", "Concept": "concepts", "Author": "authors", "Work": "works"}
# The edges that belong to one document, and need no other. Each is a stage's table.
OWN_EDGES = {
    "MENTIONS": "corpus.map_concepts",
    "LINKED": "corpus.map_links",
    "COVERS": "corpus.mixtures",
    "WRITTEN_BY": "corpus.authorships",
    "CITES.Work": "corpus.work_citations",
    "INTRODUCES": "papers.introduces",
    "TEACHES": "papers.teaches",
}
_RELATIONS = {
    "DEPENDS_ON": "depends_on",
    "CANDIDATE_DEPENDENCY": "candidates",
    "SIMILAR_TO": "similar_to",
    "CORRELATED_WITH": "correlated_with",
    "NARROWER_THAN": "narrower_than",
}
_ENDS = ("source", "target")
_BLANK_IS_NULL = {"Document": ("url", "doi", "language", "label", "book"), "Work": ("title", "doi", "url")}


class GraphView:
    """Rows are the corpus's, in rising order, and None means all. Every table is as `conform` leaves it."""

    def __init__(self, artifacts: Mapping[str, Artifact]) -> None:
        self.artifacts = {name: artifacts[name] for name in GRAPH_SOURCES if name in artifacts}
        self.corpus = Corpus.of(artifacts)

    @classmethod
    def of(cls, inputs: Inputs) -> "GraphView":
        return cls({name: inputs.one(name) for name in GRAPH_SOURCES if name in inputs})

    def tables(self) -> Tables:
        whole = {label: self.nodes(label) for label in NODES} | self.own_edges() | self.citations()
        return conform(whole | self.concept_edges() | self.topic_edges())

    def parts(self) -> Iterator[Tables]:
        """The whole graph in bounded memory. A node comes no later than its edges, and a document with its map."""
        yield {label: self.nodes(label) for label in SHARED_LABELS}
        for rows, _ in self.corpus.parts():
            yield {"Document": self.nodes("Document", rows)} | self.own_edges(rows)
        yield self.citations() | self.concept_edges() | self.topic_edges()

    def layers(self, stage: str) -> Layers:
        return Layers(stage, self.artifacts[stage], self.corpus.layers.patches)

    def ids(self, label: str) -> pa.Array:
        """Row for row, with those that are no nodes."""
        if label in CORPUS_TABLES:
            return self.corpus.column(CORPUS_TABLES[label], "id")
        return (self._topics if label == "Topic" else self._venues[0])["id"].combine_chunks()

    def is_node(self, label: str) -> Any:
        """A removal can leave a topic with no paper. It stays in the model, for papers that come later."""
        match label:
            case "Concept":
                return self.corpus.array("concepts", "listed")
            case "Topic":
                return numbers(self._topics, "documents") > 0
            case "Author" | "Work" if label == "Work" or self._has_replaced_documents():
                edges = ("authorships", "author") if label == "Author" else ("work_citations", "target")
                return np.bincount(self.corpus.array(*edges), minlength=len(self.ids(label))) > 0
        return np.ones(len(self.ids(label)), bool)

    def nodes(self, label: str, rows: Rows | None = None, *, abstracts: bool = True) -> pa.Table:
        is_node = self.is_node(label)
        rows = np.flatnonzero(is_node) if rows is None else rows[is_node[rows]]
        wanted = [each.name for each in NODES[label].properties]
        if name := CORPUS_TABLES.get(label):
            table = self.corpus.layers.table(
                name, [each for each in wanted if each in SCHEMAS[name].names], rows
            )
        else:
            table = (self._topics if label == "Topic" else self._venues[0]).take(rows)
        more = {name: _null_if_empty(table[name]) for name in _BLANK_IS_NULL.get(label, ())}
        if label == "Document":
            roles = self._column("papers.roles", "role", rows)
            more["role"] = pa.array([role.label for role in Role]).take(roles)
            more["citation_count"] = self._column("corpus.documents", "times_cited", rows)
            more["level"] = self._column("concept_relations.document_levels", "level", rows)
            more["abstract"] = self.abstracts(rows) if abstracts else pa.nulls(len(rows), pa.string())
        elif label == "Concept":
            more["defined_in"] = self.ids("Document").take(table["defined_in"].combine_chunks())
            more["level"] = self._column("concept_relations.levels", "level", rows)
        elif label == "Topic":
            more["level"] = self._column("topic_relations.levels", "level", rows)
        return conform({label: with_columns(table, **more).select(wanted)})[label]

    def abstracts(self, documents: Rows) -> pa.ChunkedArray:
        return _null_if_empty(self.corpus.stored(["abstract"], documents)["abstract"])

    def own_edges(
        self, documents: Rows | None = None, keys: Sequence[str] = (*OWN_EDGES, "PUBLISHED_IN")
    ) -> Tables:
        return {key: self._edges(key, self._own(key, documents)) for key in keys}

    def citations(self, documents: Rows | None = None) -> Tables:
        """From these documents to any."""
        return {
            "CITES": self._edges(
                "CITES", self.corpus.layers.table("citations", ["source", "target"], documents)
            )
        }

    def concept_edges(self, concepts: Rows | None = None, keys: Sequence[str] | None = None) -> Tables:
        """From these concepts to any, but for the maps' links."""
        edges = self._relations("Concept", "concept_relations", concepts, keys)
        for key in ("USED_FOR", "EVALUATES") if keys is None else ():
            said = self.corpus.layers.table("stated_links", SCHEMAS["stated_links"].names, concepts)
            said = said.filter(pc.equal(said["relation"], key.lower()))
            # One paper's word weighs a half, and more papers bring the weight towards 1.
            weights = (numbers(said, "documents") / (numbers(said, "documents") + 1)).round(3)
            edges[key] = self._edges(key, with_columns(said, weight=weights))
        return edges

    def sources_at(self, concepts: Rows) -> Rows:
        """These concepts, and those that had an edge to one of them at the refresh."""
        tables = [self.artifacts["concept_relations"].table(name, _ENDS) for name in _RELATIONS.values()]
        tables.append(self.artifacts["corpus"].table("stated_links", _ENDS))
        sources = [numbers(each, "source")[among(numbers(each, "target"), concepts)] for each in tables]
        return np.union1d(concepts, np.concatenate(sources))

    def topic_edges(self) -> Tables:
        features = self.artifacts["topics"].table("features")
        topic = numbers(features, "topic")
        features = features.filter(np.arange(len(topic)) - np.searchsorted(topic, topic) < FEATURES_PUBLISHED)
        features = with_columns(features, weight=np.maximum(numbers(features, "weight").round(4), 1e-4))
        return {"INCLUDES": self._edges("INCLUDES", features)} | self._relations("Topic", "topic_relations")

    def _has_replaced_documents(self) -> bool:
        layers = self.corpus.layers
        return bool((layers.changed("origins") < layers.base_rows("origins")).any())

    def _relations(
        self, label: str, stage: str, sources: Rows | None = None, keys: Sequence[str] | None = None
    ) -> Tables:
        edges = {}
        for kind, name in _RELATIONS.items():
            if (key := f"{kind}.{label}") in (keys or EDGE_TABLES):
                columns = ["source", "target", *(each.name for each in EDGE_TABLES[key].type.properties)]
                edges[key] = self._edges(key, self.layers(stage).table(name, columns, sources))
        return edges

    def _own(self, key: str, documents: Rows | None) -> pa.Table:
        if key == "PUBLISHED_IN":
            edges = self._venues[1]
            return edges if documents is None else edges.filter(among(numbers(edges, "document"), documents))
        stage, name = OWN_EDGES[key].split(".")
        columns = SCHEMAS[name].names if stage == "corpus" else ["document", "concept", "weight"]
        edges = self.layers(stage).table(name, columns, documents)
        if key != "LINKED":
            return edges
        document = self.ids("Document").take(edges["document"].combine_chunks())
        return edges.drop_columns("document").append_column("document", document)

    def _edges(self, key: str, rows: pa.Table) -> pa.Table:
        """From a table whose first two columns are the rows of the ends."""
        kind = EDGE_TABLES[key]
        ends = dict(zip(rows.column_names, (kind.source, kind.target), strict=False))
        for column, label in ends.items():
            if (
                label in ("Concept", "Topic")
                and not (held := self.is_node(label)[numbers(rows, column)]).all()
            ):
                rows = rows.filter(held)
        source, target = (
            self.ids(label).take(rows[column].combine_chunks()) for column, label in ends.items()
        )
        properties = {each.name: rows[each.name] for each in kind.type.properties}
        return conform({key: pa.table({"source": source, "target": target, **properties})})[key]

    def _column(self, table: str, name: str, rows: Rows) -> pa.Array:
        stage, _, table = table.partition(".")
        return self.layers(stage).table(table, [name], rows)[name].combine_chunks()

    @cached_property
    def _topics(self) -> pa.Table:
        return self.layers("topics").table("topics", ["id", "name", "phrases", "coherence", "documents"])

    @cached_property
    def _venues(self) -> tuple[pa.Table, pa.Table]:
        return gather_venues(
            self.corpus.column("documents", "venue"), self.corpus.column("documents", "other_venues")
        )


def _null_if_empty(texts: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(texts, ""), None, texts)
