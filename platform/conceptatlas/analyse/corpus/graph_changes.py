"""The difference between the graphs of two generations that share a refresh, found from their patches alone."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.graph_view import GraphView, Tables
from conceptatlas.analyse.corpus.joining.rows import places_among, with_columns
from conceptatlas.store.layers import Rows
from conceptatlas_graphdb.neo4j.difference import TableChange, difference


def changes_between(old: GraphView, new: GraphView) -> dict[str, TableChange] | None:
    """None if a refresh lies between them."""
    if old.artifacts | {"recent": None} != new.artifacts | {"recent": None}:
        return None
    before, after = _Changed(old, new).tables(), _Changed(new, old).tables()
    for label, key in (("Author", "WRITTEN_BY"), ("Work", "CITES.Work")):
        ids = pa.concat_arrays([each[key]["target"].combine_chunks() for each in (before, after)])
        for view, tables in ((old, before), (new, after)) if len(ids) else ():
            tables[label] = view.nodes(label, _rows_of(view, label, ids))
    changes = difference(before, after)
    documents = changes["Document"]
    if "abstract" in documents.changed.column_names:  # Only those that could have changed were compared.
        rows = places_among(documents.changed["id"].combine_chunks(), new.ids("Document"))
        changes["Document"] = replace(
            documents, changed=with_columns(documents.changed, abstract=new.abstracts(rows))
        )
    return changes


class _Changed:
    """One view's rows of all that it, or the other, has patched."""

    def __init__(self, view: GraphView, other: GraphView) -> None:
        self._view, self._both = view, (view, other)

    def tables(self) -> Tables:
        view, tables = self._view, Tables()
        if self._differs("corpus.documents", "corpus.origins"):
            rewritten = self._rows("Document", "corpus.origins")
            described = np.setdiff1d(self._rows("Document", "corpus.documents"), rewritten)
            documents = [
                view.nodes("Document", rewritten),
                view.nodes("Document", described, abstracts=False),
            ]
            tables |= {"Document": pa.concat_tables(documents), "Venue": view.nodes("Venue")}
            tables |= view.own_edges(rewritten, ("COVERS", "WRITTEN_BY", "PUBLISHED_IN"))
        else:
            tables |= view.own_edges(np.zeros(0, int), ("WRITTEN_BY",))
        tables |= view.own_edges(self._rows("Document", "corpus.map_concepts"), ("MENTIONS", "LINKED"))
        tables |= view.own_edges(self._rows("Document", "corpus.work_citations"), ("CITES.Work",))
        tables |= view.citations(self._rows("Document", "corpus.citations"))
        tables |= view.own_edges(None, ("INTRODUCES", "TEACHES")) | view.topic_edges()
        tables |= {
            "Concept": view.nodes("Concept", self._rows("Concept", "corpus.concepts")),
            "Topic": view.nodes("Topic"),
        }
        held = view.corpus.layers.base_rows("concepts")
        is_listed, was_listed = (each.is_node("Concept")[:held] for each in self._both)
        if len(flipped := np.flatnonzero(is_listed != was_listed)):
            ids = view.ids("Concept").take(flipped)
            for key, edges in view.concept_edges().items():
                tables[key] = edges.filter(
                    pc.or_(pc.is_in(edges["source"], ids), pc.is_in(edges["target"], ids))
                )
        if len(flipped) or self._differs("concept_relations.depends_on"):
            tables |= view.concept_edges(keys=["DEPENDS_ON.Concept"])
        return tables

    def _differs(self, *names: str) -> bool:
        digests: list[dict[str, str]] = [
            each.artifacts["recent"].json("checksums") if "recent" in each.artifacts else {}
            for each in self._both
        ]
        return any(digests[0].get(f"{name}.parquet") != digests[1].get(f"{name}.parquet") for name in names)

    def _rows(self, label: str, table: str) -> Rows:
        """A new row may have another number in the other view, so they are matched by id."""
        name = table.removeprefix("corpus.")
        ids = [each.ids(label).take(each.corpus.layers.changed(name)) for each in self._both]
        return _rows_of(self._view, label, pa.concat_arrays(ids))


def _rows_of(view: GraphView, label: str, ids: pa.Array) -> Rows:
    return np.flatnonzero(np.asarray(pc.is_in(view.ids(label), ids))) if len(ids) else np.zeros(0, int)
