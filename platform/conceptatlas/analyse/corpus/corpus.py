"""Joins the shards into the corpus's tables, one shard at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.citations import every_citation
from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits
from conceptatlas.analyse.corpus.joining.concept_names import (
    edited_names,
    edited_other_ids,
    known_names,
    named,
    other_ids,
)
from conceptatlas.analyse.corpus.joining.concepts import (
    FOUND,
    Tally,
    Traits,
    encoded,
    renumbered,
    years_of_ideas,
)
from conceptatlas.analyse.corpus.joining.definitions import best_definitions, placed_glosses
from conceptatlas.analyse.corpus.joining.people import gather_authors
from conceptatlas.analyse.corpus.joining.rows import numbered, numbers, with_columns
from conceptatlas.analyse.corpus.joining.shards import Shards, live_rows
from conceptatlas.analyse.corpus.joining.totals import summary_of, times_cited
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.corpus import PART_DOCUMENTS
from conceptatlas.store.corpus_tables import SCHEMAS
from conceptatlas.store.layers import Rows
from conceptatlas.store.parquet import TableWriter
from conceptatlas_ml.phrases.ids import IS_TERM

_SHARDS_AT_ONCE = 30
_SUMMED_RELATIONS = ("used_for", "evaluates")


@dataclass(frozen=True)
class _Vocabulary:
    # The columns of the concepts that need no counting, and their other ids.
    concepts: pa.Table
    aliases: pa.Table
    # For each shard, the row of each of the ids that are found there, or -1.
    rows: list[Rows]
    edits: ConceptEdits


def run(inputs: Inputs, settings: Settings) -> Outputs:
    live = [live_rows(inputs, number, dropped) for number, dropped in enumerate(settings["dropped"])]
    starts = np.cumsum([0, *map(len, live)])
    shards = [
        Shards(inputs, {number: rows}, starts[number] + np.arange(len(rows)))
        for number, rows in enumerate(live)
    ]
    files = {name: TableWriter(schema) for name, schema in SCHEMAS.items()}
    files |= {name: TableWriter(SCHEMAS[name], PART_DOCUMENTS) for name in ("documents", "origins")}
    census = inputs.each("census")
    documents, lookups = _describe(shards, census, files)
    vocabulary = _vocabulary(census, known_names(inputs), settings)
    _gather(shards, census, vocabulary, documents, files)
    summary = summary_of(documents) | {
        "concepts": len(vocabulary.concepts),
        "topics": len(inputs.one("topic_model").array("alpha")),
        "shards": [shard.reference for shard in inputs.each("documents")],
    }
    return {f"{name}.parquet": file for name, file in files.items()} | {
        **lookups,
        "summary.json": summary,
        "edits.json": vocabulary.edits.to_json(),
        "warnings.json": vocabulary.edits.warnings,
    }


def _describe(
    shards: list[Shards], census: Sequence[Artifact], files: dict[str, TableWriter]
) -> tuple[pa.Table, Outputs]:
    """Writes the documents, their authors and what they cite, and gives the few columns that are still needed."""
    documents = pa.concat_tables(each.table("described") for each in census)
    tables, lookups = every_citation(shards, documents)
    tables |= gather_authors(documents)
    counts = times_cited(documents["citation_count"], numbers(tables["citations"], "target"))
    tables["documents"] = documents.append_column("times_cited", counts)
    tables["id_order"] = pa.table({"row": pc.sort_indices(documents["id"])})
    for name, table in tables.items():
        files[name].add(table)
    return documents.select(["year", "role", "retracted", "length", "language"]), lookups


def _summed(census: Sequence[Artifact]) -> tuple[pa.Array, list[Rows], Traits]:
    """Every id, the places of each shard's among them, and their traits."""
    every_id, places, traits = pa.array([], pa.string()), [], Traits.none(0)
    for start in range(0, len(census), _SHARDS_AT_ONCE):
        batch = census[start : start + _SHARDS_AT_ONCE]
        ids = [each.table("ids")["id"].combine_chunks() for each in batch]
        counted = [Traits(**each.arrays("traits")) for each in batch]
        every_id, owners = encoded([every_id, *ids])
        earlier, traits = traits, Traits.none(len(every_id))
        for own, more in zip(owners, (earlier, *counted), strict=True):
            traits.add(own, more)
        places += [own.copy() for own in owners[1:]]
    return every_id, places, traits


def _vocabulary(census: Sequence[Artifact], known: pa.Table, settings: Settings) -> _Vocabulary:
    every_id, places, counted = _summed(census)

    def find(identifier: str) -> str | None:
        """An edit may be older than the lexicon's merging of its concept into another."""
        place = pc.index(known["id"], identifier).as_py()
        identifier = (place >= 0 and known["concept"][place].as_py()) or identifier
        return identifier if pc.index(every_id, identifier).as_py() >= 0 else None

    edits = ConceptEdits().following(settings["concept_edits"], find)
    standing, traits = edits.standing(every_id), Traits.none(len(every_id) + 1)
    traits.add(standing, counted)
    kept = np.flatnonzero((traits.in_maps > 0) | (traits.in_texts >= 2))
    kept = kept[kept < len(every_id)]  # The spare last place took the hidden ones.
    kept = kept[pc.sort_indices(every_id.take(kept)).to_numpy()]
    # Those that were merged away stand last, until their names have gone to the others.
    ids = every_id.take(np.concatenate([kept, np.flatnonzero(standing != np.arange(len(standing)))]))
    concepts, uses = named(ids, known), np.append(traits.in_texts[kept], np.zeros(len(ids) - len(kept), int))
    aliases = edited_other_ids(other_ids(concepts, uses), ids, edits)
    concepts = edited_names(concepts, edits)[: len(kept)]
    row_of = np.full(len(every_id) + 1, -1, np.int32)
    row_of[kept] = np.arange(len(kept))
    return _Vocabulary(
        with_columns(concepts, termhood=traits.termhood[kept], kind=traits.kinds(kept)),
        aliases,
        [row_of[standing[own]] for own in places],
        edits,
    )


def _gather(
    shards: list[Shards],
    census: Sequence[Artifact],
    vocabulary: _Vocabulary,
    documents: pa.Table,
    files: dict[str, TableWriter],
) -> None:
    concepts, years = vocabulary.concepts, years_of_ideas(documents)
    tally, glosses, stated = Tally(len(concepts)), [], []
    for shard, counted, row_of in zip(shards, census, vocabulary.rows, strict=True):
        found = {name: counted.table(name) for name in FOUND}
        found = {
            name: numbered(own, document=shard.documents[numbers(own, "document")])
            for name, own in found.items()
        }
        tables = renumbered(found, row_of)
        tables["mixtures"] = shard.many_per_document("mixtures", "mixtures", ["topic", "weight"])
        tables["origins"] = shard.origins()
        for name, table in tables.items():
            files[name].add(table)
        tally.add(tables, years)
        glosses.append(placed_glosses(found["glosses"], row_of, tables["uses"]))
        links = tables["map_links"].select(["source", "target", "relation"])
        stated.append(links.filter(pc.is_in(links["relation"], pa.array(_SUMMED_RELATIONS))))
    columns: dict[str, Any] = {
        "documents": tally.in_maps,
        "uses": np.maximum(tally.in_texts, tally.in_maps),
        "first_year": pa.array(tally.first_year, mask=np.isnan(tally.first_year)),
        "listed": (tally.in_maps > 0) | (numbers(concepts, "termhood") >= IS_TERM),
        **best_definitions(pa.concat_tables(glosses), documents, np.arange(len(concepts))),
    }
    files["concepts"].add(with_columns(concepts, **columns))
    files["aliases"].add(vocabulary.aliases)
    summed = pa.concat_tables(stated).group_by(["source", "target", "relation"], use_threads=False)
    files["stated_links"].add(
        summed.aggregate([([], "count_all")]).rename_columns({"count_all": "documents"})
    )
