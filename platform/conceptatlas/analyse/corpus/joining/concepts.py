"""The corpus's concepts: which there are, their counts, and where each occurs."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits, resolve_edits
from conceptatlas.analyse.corpus.joining.concept_names import name_concepts
from conceptatlas.analyse.corpus.joining.definitions import best_definitions
from conceptatlas.analyse.corpus.joining.hidden_links import bridges
from conceptatlas.analyse.corpus.joining.rows import first_of_each, with_places
from conceptatlas.store.corpus import SCHEMAS
from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.phrases.kinds import KINDS

Numbers = NDArray[np.int32]

_MENTIONS_AT_ONCE = 250_000


def gather_concepts(
    found: Mapping[str, pa.Table], names: pa.Table, documents: pa.Table, settings: Mapping[str, Any]
) -> tuple[dict[str, pa.Table], list[str]]:
    """`found` has `mentions`, `glosses` and the maps, with concept ids. These come back with row numbers."""
    mentions, maps, links = (
        found["mentions"].filter(pc.field("termhood") > 0),
        found["map_concepts"],
        found["map_links"],
    )
    every_id, codes = _encoded([mentions["concept"], maps["concept"], links["source"], links["target"]])

    def find(identifier: str) -> str | None:
        """An edit may be older than the lexicon's merging of its concept into another."""
        place = pc.index(names["id"], identifier).as_py()
        identifier = (place >= 0 and names["concept"][place].as_py()) or identifier
        return identifier if pc.index(every_id, identifier).as_py() >= 0 else None

    edits = resolve_edits(settings, find)
    standing = _after_edits(every_id, edits)
    for column in codes:
        column[:] = standing[column]
    mentioned, mapped, sources, targets = codes

    count = len(every_id)
    uses = _uses(mentions, mentioned, count)
    # A merge can put one concept into a map twice.
    maps = first_of_each(_numbered(maps, concept=mapped), ("document", "concept"))
    in_maps = np.bincount(maps["concept"].to_numpy(), minlength=count)
    in_texts = np.maximum(np.bincount(uses["concept"].to_numpy(), minlength=count), in_maps)
    termhood = np.zeros(count, dtype=np.float32)
    np.maximum.at(termhood, mentioned[mentioned >= 0], mentions["termhood"].to_numpy()[mentioned >= 0])
    # A phrase that the lexicon lacks got a kind at each use.
    votes = np.zeros((count + 1, len(KINDS)), np.int32)
    np.add.at(votes, (mentioned, mentions["kind"].to_numpy()), 1)
    votes[:, KINDS.index("other")] += ~votes.any(axis=1)
    # A book's year says nothing of when an idea came up.
    years = (
        pc.if_else(pc.equal(documents["role"], "lesson"), None, documents["year"]).to_numpy().astype(float)
    )
    first_year = np.full(count, np.nan)
    for table in (uses, maps):
        np.fmin.at(first_year, table["concept"].to_numpy(), years[table["document"].to_numpy()])

    kept = np.flatnonzero((in_maps > 0) | (in_texts >= 2))
    kept = kept[pc.sort_indices(every_id.take(kept)).to_numpy()]
    row_of = np.full(count + 1, -1, np.int32)  # The spare last place keeps -1, a hidden concept, at -1.
    row_of[kept] = np.arange(len(kept))
    ids = every_id.take(kept)
    spellings, aliases, other_ids = name_concepts(ids, in_texts[kept], names, edits)
    numbered_uses = _numbered(uses, concept=row_of[uses["concept"].to_numpy()])
    glossed = pc.index_in(found["glosses"]["concept"], value_set=every_id).to_numpy()
    glosses = _numbered(found["glosses"], concept=row_of[standing[glossed]])
    concepts = {
        "id": ids,
        "name": spellings,
        "aliases": aliases,
        "documents": in_maps[kept],
        "uses": in_texts[kept],
        "first_year": pa.array(first_year[kept], mask=np.isnan(first_year[kept])),
        "termhood": termhood[kept],
        "listed": (in_maps[kept] > 0) | (termhood[kept] >= IS_TERM),
        "kind": pa.array(KINDS).take(votes[kept].argmax(axis=1)),
        **best_definitions(glosses, numbered_uses, documents, len(ids)),
    }
    bridged = bridges(links, row_of[sources], row_of[targets]) if edits.hidden else None
    links = _numbered(links, source=row_of[sources], target=row_of[targets])
    if bridged:
        links = pa.concat_tables([links, bridged.cast(links.schema)]).sort_by("document")
    if edits.merged:
        links = first_of_each(
            links.filter(pc.field("source") != pc.field("target")), ("document", "source", "target")
        )
    tables = {
        "concepts": pa.table(concepts),
        "aliases": other_ids,
        "mentions": _numbered(mentions.drop_columns(["termhood", "kind"]), concept=row_of[mentioned]),
        "uses": numbered_uses,
        "map_concepts": with_places(_numbered(maps, concept=row_of[maps["concept"].to_numpy()]), "rank"),
        "map_links": links,
    }
    return tables, edits.warnings


def _encoded(columns: Sequence[pa.ChunkedArray]) -> tuple[pa.Array, list[Numbers]]:
    """The distinct ids, and each column as places among them."""
    chunks = [chunk for column in columns for chunk in column.chunks]
    encoded = pa.chunked_array(chunks, pa.string()).dictionary_encode().chunks
    places = np.concatenate([chunk.indices.to_numpy() for chunk in encoded])
    return encoded[-1].dictionary, np.split(places, np.cumsum([len(column) for column in columns[:-1]]))


def _after_edits(ids: pa.Array, edits: ConceptEdits) -> Numbers:
    """For each concept, the number of the one that stands for it, or -1 if it is hidden."""
    standing = np.arange(len(ids), dtype=np.int32)
    for old, new in edits.merged.items():
        standing[pc.index(ids, old).as_py()] = pc.index(ids, new).as_py()
    hidden = [pc.index(ids, identifier).as_py() for identifier in edits.hidden]
    return np.where(np.isin(standing, hidden), -1, standing)


def _numbered(table: pa.Table, **columns: Numbers) -> pa.Table:
    """The table with these columns replaced, and without the rows where one of them is -1."""
    for name, numbers in columns.items():
        table = table.set_column(table.schema.get_field_index(name), name, [numbers])
    kept = np.all([numbers >= 0 for numbers in columns.values()], axis=0)
    return table if kept.all() else table.filter(kept)


def _uses(mentions: pa.Table, concept: Numbers, concepts: int) -> pa.Table:
    """A few documents at a time, since sorting needs several times the mentions' memory."""
    document = mentions["document"].to_numpy()
    cuts = [0, *np.searchsorted(document, document[_MENTIONS_AT_ONCE::_MENTIONS_AT_ONCE]), len(document)]
    return pa.concat_tables(
        _uses_in(mentions[start:end], concept[start:end], concepts) for start, end in pairwise(cuts)
    )


def _uses_in(mentions: pa.Table, concept: Numbers, concepts: int) -> pa.Table:
    shown = np.flatnonzero(concept >= 0)
    keys = mentions["document"].to_numpy()[shown].astype(np.int64) * concepts + concept[shown]
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    first = shown[order[starts]]
    whole = np.cumsum(np.append(0, ~mentions["nested"].to_numpy()[shown[order]]))
    bounds = np.append(starts, len(order))
    first_sentence = mentions["sentence"].to_numpy()[first]
    columns = {
        "document": mentions["document"].to_numpy()[first],
        "concept": concept[first],
        "count": np.diff(bounds),
        "whole": np.diff(whole[bounds]),
        "in_title": first_sentence == 0,
        "first_sentence": first_sentence,
    }
    return pa.table(columns, SCHEMAS["uses"])
