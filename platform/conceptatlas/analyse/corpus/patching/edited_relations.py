"""The dependencies and the topics, after the edits and papers that came since the last refresh."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.rows import first_of_each, numbered, numbers, with_columns
from conceptatlas.analyse.corpus.patching.draft import Draft
from conceptatlas.store.edits.dependencies import Needs, dependency_settings
from conceptatlas.store.edits.file import Edits
from conceptatlas.store.layers import NO_ROWS, Rows
from conceptatlas_ml.retrieval.postings import Mask
from conceptatlas_ml.topics.identity import with_chosen_names

_DEPENDS_ON, _FORBIDDEN = "concept_relations.depends_on", "concept_relations.forbidden"
_ENDS = ("source", "target")
_COLUMNS = (*_ENDS, "weight", "method", "reason")


def edit_dependencies(draft: Draft, standing: Rows, edits: Edits) -> list[str]:
    """No other edge takes a forbidden one's place before the refresh."""
    corpus = draft.corpus()
    asked, listed = dependency_settings(edits, corpus), corpus.array("concepts", "listed")
    schema = draft.table(_DEPENDS_ON, _COLUMNS, NO_ROWS).schema

    def edges(entries: list[list[str]]) -> pa.Table:
        rows = [
            {
                "source": ends[0],
                "target": ends[1],
                "weight": 1.0,
                "method": "edit",
                "reason": "".join(entry[2:]),
            }
            for entry in entries
            if listed[ends := np.array([corpus.row_of("concepts", each) for each in entry[:2]])].all()
        ]
        return pa.Table.from_pylist(rows, schema)

    def moved(table: pa.Table) -> pa.Table:
        source, target = (standing[numbers(table, end)] for end in _ENDS)
        return numbered(table, source=source, target=np.where(source == target, -1, target)).cast(
            table.schema
        )

    required, forbidden = edges(asked["required"]), edges(asked["forbidden"])
    barred = moved(draft.table(_FORBIDDEN, [*_ENDS, "weight"]))
    barred = pa.concat_tables(
        [barred.filter(~_among(barred, required)), forbidden.select(barred.column_names)]
    )
    pairs, is_moved = _pairs(draft.table(_DEPENDS_ON, _ENDS)), standing != np.arange(len(standing))
    merged_into = standing[is_moved & (standing >= 0)]
    touched = [pairs[is_moved[pairs].any(axis=1)], _pairs(required), _pairs(forbidden)]
    sources = np.union1d(np.concatenate(touched)[:, 0], merged_into).astype(np.int64)
    held = moved(draft.table(_DEPENDS_ON, _COLUMNS, sources))
    is_edit = np.asarray(pc.equal(held["method"], "edit"))
    held = held.take(np.lexsort((-numbers(held, "weight"), ~is_edit)))
    chosen = first_of_each(pa.concat_tables([required, held.filter(~_among(held, forbidden))]), _ENDS)
    suspects = _among(chosen, required) | np.isin(numbers(chosen, "source"), merged_into)
    kept = _without_cycles(_pairs(chosen), suspects, pairs[~np.isin(pairs[:, 0], sources)])
    draft.put(_DEPENDS_ON, chosen.filter(kept).sort_by([(end, "ascending") for end in _ENDS]), sources)
    draft.put(_FORBIDDEN, barred)
    lost = int((~kept & np.asarray(pc.equal(chosen["method"], "edit"))).sum())
    return [f"{lost} of the edits' dependencies would close a cycle, and are left out."] * bool(lost)


def _pairs(edges: pa.Table) -> Rows:
    return np.column_stack([numbers(edges, end) for end in _ENDS])


def _without_cycles(pairs: Rows, suspects: Mask, others: Rows) -> Mask:
    """Only the suspects can close a cycle, and of those the earlier wins."""
    graph, kept = Needs(np.concatenate([others, pairs[~suspects]])), ~suspects
    for place, (concept, prerequisite) in zip(
        np.flatnonzero(suspects), pairs[suspects].tolist(), strict=True
    ):
        if not graph.shortest_chain(prerequisite, concept):
            graph.add(concept, prerequisite)
            kept[place] = True
    return kept


def _among(edges: pa.Table, others: pa.Table) -> Mask:
    ours, theirs = (
        numbers(each, "source").astype(np.int64) << 32 | numbers(each, "target") for each in (edges, others)
    )
    return np.isin(ours, theirs)


def edit_topics(draft: Draft, standing: Rows, renamed: Rows, edits: Edits) -> list[str]:
    """`renamed` are the concepts that have another name now, or none."""
    topics = draft.artifacts["topics"].table("topics")
    covered = numbers(topics, "documents").copy()
    if patch := draft.patches.get("corpus.mixtures"):
        np.subtract.at(
            covered, numbers(draft.base.layers.table("mixtures", ["topic"], patch.owners), "topic"), 1
        )
        np.add.at(covered, numbers(patch.table, "topic"), 1)
    names, phrases, warnings = topics["name"].to_pylist(), topics["phrases"].to_pylist(), list[str]()
    if len(renamed := renamed[renamed < draft.base.summary["concepts"]]):
        former = draft.base.layers.table("concepts", ["name"], renamed)["name"].to_pylist()
        rows = np.setdiff1d(standing[renamed], -1)
        now = dict(zip(rows, draft.table("concepts", ["name"], rows)["name"].to_pylist(), strict=True))
        called = {old: now.get(row, "") for old, row in zip(former, standing[renamed], strict=True)}
        phrases = [
            list(filter(None, dict.fromkeys(called.get(each, each) for each in own))) for own in phrases
        ]
    if chosen := edits.of_topics()["names"]:
        features = draft.artifacts["topics"].table("features")
        ids = draft.base.column("concepts", "id").take(features["concept"].combine_chunks())
        held = {
            topic: ids.filter(numbers(features, "topic") == row).to_pylist()[: len(topics["phrases"][row])]
            for row, topic in enumerate(topics["id"].to_pylist())
        }
        names, warnings = with_chosen_names(names, held, chosen)
    draft.put(
        "topics.topics",
        with_columns(topics, name=names, phrases=phrases, documents=covered).cast(topics.schema),
    )
    return warnings
