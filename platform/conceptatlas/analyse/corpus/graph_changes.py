"""The difference between the graphs of two generations that share a refresh, found from their patches alone."""

from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.graph_view import CORPUS_TABLES, GraphView, Tables
from conceptatlas.analyse.corpus.joining.rows import places_among, with_columns
from conceptatlas.store.layers import NO_ROWS, Rows
from conceptatlas_graphdb.neo4j.difference import TableChange, difference


def changes_between(old: GraphView, new: GraphView) -> dict[str, TableChange] | None:
    """None if a refresh lies between them."""
    if old.artifacts | {"recent": None} != new.artifacts | {"recent": None}:
        return None
    both = _Pair(old, new)
    before, after = both.tables(old), both.tables(new)
    for label, key in (("Author", "WRITTEN_BY"), ("Work", "CITES.Work")) if both.papers_differ else ():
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


class _Pair:
    def __init__(self, *views: GraphView) -> None:
        self._views = views
        # Unless they do, a new row has the same number in both, and equal patches say the same.
        self.papers_differ = self._keys_differ("corpus.origins", "corpus.documents")
        self._flipped = NO_ROWS
        if self._differs("corpus.concepts"):
            held = views[0].corpus.layers.base_rows("concepts")
            self._flipped = np.flatnonzero(np.not_equal(*(each.is_node("Concept")[:held] for each in views)))
        # Their edges come and go with the concepts that became nodes, or ceased to be.
        self._around = views[0].sources_at(self._flipped) if len(self._flipped) else NO_ROWS

    def tables(self, view: GraphView) -> Tables:
        """One view's rows of all that either has patched, where the patches differ."""
        tables, rows = Tables(), partial(self._rows, view)
        if self.papers_differ:
            rewritten = rows("Document", "corpus.origins")
            described = np.setdiff1d(rows("Document", "corpus.documents"), rewritten)
            documents = [
                view.nodes("Document", rewritten),
                view.nodes("Document", described, abstracts=False),
            ]
            tables |= {"Document": pa.concat_tables(documents), "Venue": view.nodes("Venue")}
            tables |= view.own_edges(rewritten, ("COVERS", "WRITTEN_BY", "PUBLISHED_IN"))
            tables |= view.own_edges(rows("Document", "corpus.work_citations"), ("CITES.Work",))
            tables |= view.citations(rows("Document", "corpus.citations"))
        if self._differs("corpus.map_concepts", "corpus.map_links"):
            tables |= view.own_edges(rows("Document", "corpus.map_concepts"), ("MENTIONS", "LINKED"))
        if len(self._flipped) or self._differs("papers.teaches"):
            tables |= view.own_edges(None, ("INTRODUCES", "TEACHES"))
        if len(self._flipped) or self._differs("topics.topics"):
            tables |= {"Topic": view.nodes("Topic")} | view.topic_edges()
        if self._differs("corpus.concepts"):
            tables["Concept"] = view.nodes("Concept", rows("Concept", "corpus.concepts"))
        if len(self._flipped):
            tables |= view.concept_edges(self._around)
        if len(self._flipped) or self._differs("concept_relations.depends_on"):
            sources = np.union1d(self._around, rows("Concept", "concept_relations.depends_on"))
            tables |= view.concept_edges(sources, ["DEPENDS_ON.Concept"])
        return tables

    def _differs(self, *tables: str) -> bool:
        return self.papers_differ or self._keys_differ(*tables)

    def _keys_differ(self, *tables: str) -> bool:
        old, new = self._views
        names = (table.split(".") for table in tables)
        return any(old.layers(stage).key_of(name) != new.layers(stage).key_of(name) for stage, name in names)

    def _rows(self, view: GraphView, label: str, table: str) -> Rows:
        """A new row may have another number in the other view, so they are matched by id."""
        stage, name = table.split(".")
        rows = np.union1d(*(each.layers(stage).changed(name) for each in self._views))
        held = view.corpus.layers.base_rows(CORPUS_TABLES[label])
        if not self.papers_differ or rows.max(initial=0) < held:
            return rows
        ids = pa.concat_arrays(
            [each.ids(label).take(each.layers(stage).changed(name)) for each in self._views]
        )
        return np.union1d(rows[rows < held], held + np.flatnonzero(pc.is_in(view.ids(label)[held:], ids)))


def _rows_of(view: GraphView, label: str, ids: pa.Array) -> Rows:
    return np.flatnonzero(np.asarray(pc.is_in(view.ids(label), ids))) if len(ids) else np.zeros(0, int)
