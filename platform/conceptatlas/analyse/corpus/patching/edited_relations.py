"""The dependencies and the topics, after the edits and papers that came since the last refresh."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.rows import first_of_each, numbered, numbers, with_columns
from conceptatlas.analyse.corpus.patching.draft import Draft
from conceptatlas.store.edits.dependencies import Needs, dependency_settings
from conceptatlas.store.edits.file import Edits
from conceptatlas.store.layers import Rows
from conceptatlas_ml.retrieval.postings import Mask
from conceptatlas_ml.topics.identity import with_chosen_names

_DEPENDS_ON, _FORBIDDEN = "concept_relations.depends_on", "concept_relations.forbidden"
_ENDS = ("source", "target")


def edit_dependencies(draft: Draft, standing: Rows, edits: Edits) -> list[str]:
    """No other edge takes a forbidden one's place before the refresh."""
    corpus = draft.corpus()
    asked, listed = dependency_settings(edits, corpus), corpus.array("concepts", "listed")
    held = draft.table(_DEPENDS_ON, [*_ENDS, "weight", "method", "reason"])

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
        return pa.Table.from_pylist(rows, held.schema)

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
    held = moved(held)
    is_edit = np.asarray(pc.equal(held["method"], "edit"))
    held = held.take(np.lexsort((-numbers(held, "weight"), ~is_edit)))
    chosen = first_of_each(pa.concat_tables([required, held.filter(~_among(held, forbidden))]), _ENDS)
    merged_into = standing[standing != np.arange(len(standing))]
    kept = _without_cycles(chosen, _among(chosen, required) | np.isin(numbers(chosen, "source"), merged_into))
    draft.put(_DEPENDS_ON, chosen.filter(kept).sort_by([(end, "ascending") for end in _ENDS]))
    draft.put(_FORBIDDEN, barred)
    lost = int((~kept & np.asarray(pc.equal(chosen["method"], "edit"))).sum())
    return [f"{lost} of the edits' dependencies would close a cycle, and are left out."] * bool(lost)


def _without_cycles(edges: pa.Table, suspects: Mask) -> Mask:
    """Only the suspects can close a cycle, and of those the earlier wins."""
    pairs = np.column_stack([numbers(edges, end) for end in _ENDS])
    graph, kept = Needs(pairs[~suspects].tolist()), ~suspects
    for place, (concept, prerequisite) in zip(
        np.flatnonzero(suspects), pairs[suspects].tolist(), strict=True
    ):
        if not graph.shortest_chain(prerequisite, concept):
            graph.of[concept].append(prerequisite)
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
    covered = np.bincount(numbers(draft.table("mixtures", ["topic"]), "topic"), minlength=len(topics))
    names, phrases, warnings = topics["name"].to_pylist(), topics["phrases"].to_pylist(), list[str]()
    if len(renamed := renamed[renamed < draft.base.summary["concepts"]]):
        former = draft.base.layers.table("concepts", ["name"], renamed)["name"].to_pylist()
        now = draft.table("concepts", ["name"])["name"]
        called = {
            old: now[row].as_py() if row >= 0 else ""
            for old, row in zip(former, standing[renamed], strict=True)
        }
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
