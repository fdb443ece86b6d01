"""The documents that came or changed since the last refresh, with the concepts and people that they bring.

It is made anew from their shards, as patches to the refresh's tables and segments for its indexes. Figures over the
whole corpus stand: topics, levels, learned prerequisites, a paper's standing.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.citations import recent_citations
from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits
from conceptatlas.analyse.corpus.joining.concept_names import known_names, named
from conceptatlas.analyse.corpus.joining.concepts import Found, renumbered
from conceptatlas.analyse.corpus.joining.definitions import best_definitions, placed_glosses
from conceptatlas.analyse.corpus.joining.people import gather_authors
from conceptatlas.analyse.corpus.joining.rows import numbered, numbers, rows_for, with_columns
from conceptatlas.analyse.corpus.joining.shards import Shards, live_rows
from conceptatlas.analyse.corpus.joining.totals import SUMMED_COLUMNS, summary_of, times_cited
from conceptatlas.analyse.corpus.paper_terms import roles_in, taught_by
from conceptatlas.analyse.corpus.patching.draft import Draft
from conceptatlas.analyse.corpus.patching.segments import segments
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.layers import Rows
from conceptatlas_ml.papers.role_names import Role

# A new paper's level is read off so many of the others.
_LEVELS_COMPARED = 2_000


def run(inputs: Inputs, settings: Settings) -> Outputs:
    draft, edits = Draft.of(inputs), ConceptEdits(**inputs.one("corpus").json("edits"))
    shards = _take_in(draft, inputs, settings["dropped"], edits)
    return draft.outputs() | segments(draft, shards)


def _take_in(draft: Draft, inputs: Inputs, dropped: Sequence[Sequence[str]], edits: ConceptEdits) -> Shards:
    """The inputs' shards are those after the refresh. `edits` are those that were in force at it."""
    live = {number: live_rows(inputs, number, own) for number, own in enumerate(dropped)}
    ids = pa.concat_tables(
        inputs.each("documents")[shard].table("documents", ["id"]).take(rows) for shard, rows in live.items()
    )
    shards = Shards(inputs, live, rows_for(ids["id"].combine_chunks(), draft.base.column("documents", "id")))
    rows, described = shards.documents, shards.described()
    draft.put("documents", described.append_column("times_cited", described["citation_count"]), rows)
    draft.put("origins", shards.origins(len(draft.summary["shards"])), rows)
    draft.put("mixtures", shards.many_per_document("mixtures", "mixtures", ["topic", "weight"]), rows)
    draft.summary |= summary_of(draft.table("documents", SUMMED_COLUMNS))
    draft.summary["shards"] = [
        *draft.summary["shards"],
        *(each.reference for each in inputs.each("documents")),
    ]
    _put_authors(draft, described, rows)
    _put_citations(draft, shards)
    _put_concepts(draft, shards, edits)
    _put_findings(draft, rows)
    return shards


def _put_authors(draft: Draft, described: pa.Table, documents: Rows) -> None:
    people = gather_authors(described)
    rows, written = (
        rows_for(people["authors"]["id"].combine_chunks(), draft.base.column("authors", "id")),
        people["authorships"],
    )
    is_new = rows >= draft.base.layers.base_rows("authors")
    draft.put("authors", people["authors"].filter(is_new), rows[is_new])
    ends = {"document": documents[numbers(written, "document")], "author": rows[numbers(written, "author")]}
    draft.put("authorships", numbered(written, **ends), documents)


def _put_citations(draft: Draft, arrivals: Shards) -> None:
    for name, patch in recent_citations(draft.base, draft.corpus(), arrivals).items():
        draft.put(name, patch.table, patch.owners)
    held = draft.table("documents", ["citation_count", "times_cited"])
    counts = times_cited(held["citation_count"], numbers(draft.table("citations", ["target"]), "target"))
    before, after = numbers(held, "times_cited"), numbers(pa.table({"count": counts}), "count")
    rows = np.flatnonzero(np.nan_to_num(before, nan=-1) != np.nan_to_num(after, nan=-1))
    draft.put(
        "documents", with_columns(draft.table("documents", owners=rows), times_cited=counts.take(rows)), rows
    )


def _put_concepts(draft: Draft, shards: Shards, edits: ConceptEdits) -> None:
    """A term that is in no map, and that the refresh found in fewer than two texts, waits for the next one."""
    found, held = Found.of(shards), draft.summary["concepts"]
    ids = [edits.merged.get(each, each) for each in found.ids.to_pylist()]
    traits, is_hidden = found.traits(), np.array([each in edits.hidden for each in ids], bool)
    is_itself = np.asarray(pc.equal(pa.array(ids, pa.string()), found.ids))
    wanted = (traits.in_maps > 0) & is_itself & ~is_hidden
    row_of = rows_for(pa.array(ids, pa.string()), draft.base.column("concepts", "id"), wanted)
    new = np.flatnonzero(row_of >= held)
    nothing = {name: pa.nulls(len(new)) for name in ("first_year", "definition", "defined_in")}
    nothing |= {name: np.zeros(len(new), np.int32) for name in ("documents", "uses", "listed")}
    concepts = named(found.ids.take(new), known_names(shards.inputs))
    concepts = with_columns(concepts, termhood=traits.termhood[new], kind=traits.kinds(new), **nothing)
    draft.put("concepts", concepts, row_of[new])
    draft.summary["concepts"] += len(new)
    tables = renumbered(found.tables, row_of)
    draft.put_occurrences(shards.documents, tables)

    glosses = placed_glosses(found.tables["glosses"], row_of, tables["uses"])
    rows = np.unique(numbers(glosses, "concept"))
    concepts = draft.table("concepts", owners=rows)
    best = best_definitions(glosses, draft.table("documents", ["role", "year", "retracted"]), rows)
    kept = {name: pc.coalesce(concepts[name], best[name].cast(concepts[name].type)) for name in best}
    draft.put("concepts", with_columns(concepts, **kept), rows)


def _put_findings(draft: Draft, rows: Rows) -> None:
    """What the other whole-corpus stages would have said of these papers and their new concepts."""
    corpus = draft.corpus()
    roles = roles_in(corpus.part(rows))
    draft.put("papers.roles", pa.table({"role": roles.astype(np.int32)}), rows)
    teachers = rows
    if (roles == Role.LESSON).any():  # A lesson is weighed against the rest of its book.
        every = numbers(draft.table("papers.roles", ["role"]), "role")
        teachers = np.union1d(rows, np.flatnonzero(every == Role.LESSON))
        roles = every[teachers]
    draft.put("papers.teaches", taught_by(corpus, teachers, roles), teachers)

    levels = numbers(draft.table("concept_relations.levels", ["level"]), "level")
    new = np.arange(len(levels), corpus.summary["concepts"])
    levels = np.append(levels, np.full(len(new), np.median(levels).round(2) if len(levels) else 0.5))
    draft.put("concept_relations.levels", pa.table({"level": levels[new]}), new)

    def mean_levels(part: Corpus) -> Any:
        document, concept, weight = (
            part.array("map_concepts", name) for name in ("document", "concept", "weight")
        )
        totals = (
            np.bincount(document, each, part.summary["documents"])
            for each in (weight * levels[concept], weight)
        )
        with np.errstate(invalid="ignore"):
            return np.divide(*totals)

    compared = np.arange(min(_LEVELS_COMPARED, draft.base.summary["documents"]))
    means = mean_levels(draft.base.part(compared))
    ranks = numbers(draft.table("concept_relations.document_levels", ["level"], compared), "level")
    steps, levels_there = (np.append(0, np.sort(each[~np.isnan(means)])) for each in (means, ranks))
    own = np.nan_to_num(np.interp(mean_levels(corpus.part(rows)), steps, levels_there), nan=0.5).round(2)
    draft.put("concept_relations.document_levels", pa.table({"level": own}), rows)
