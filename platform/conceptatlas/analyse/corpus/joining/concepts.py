"""Where concepts occur in some documents, and the counts of that."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.joining.hidden_links import bridges
from conceptatlas.analyse.corpus.joining.rows import first_of_each, numbered, numbers, with_places
from conceptatlas.analyse.corpus.joining.shards import Shards
from conceptatlas.store.layers import Rows
from conceptatlas_ml.phrases.ids import KINDS

Tables = Mapping[str, pa.Table]

# The stage that each table comes from, and its columns.
FOUND = {
    "mentions": ("mentions", ["concept", "sentence", "start", "end", "nested", "termhood", "kind"]),
    "glosses": ("mentions", ["concept", "chance", "text"]),
    "map_concepts": ("maps", ["concept", "weight"]),
    "map_links": ("maps", ["source", "target", "weight", "sentence", "phrase", "relation"]),
}
_CONCEPT_COLUMNS = ("concept", "source", "target")


@dataclass(frozen=True)
class Found:
    """The shards' mentions, glosses and maps, in which a concept is a place among `ids`."""

    ids: pa.Array
    tables: Tables

    @classmethod
    def of(cls, shards: Shards) -> "Found":
        tables = {
            name: shards.many_per_document(stage, name, columns) for name, (stage, columns) in FOUND.items()
        }
        tables["mentions"] = tables["mentions"].filter(pc.greater(tables["mentions"]["termhood"], 0))
        places = [(name, each) for name in tables for each in FOUND[name][1] if each in _CONCEPT_COLUMNS]
        ids, codes = encoded([tables[name][column].combine_chunks() for name, column in places])
        for (name, column), own in zip(places, codes, strict=True):
            tables[name] = numbered(tables[name], **{column: own})
        return cls(ids, tables)

    def traits(self) -> "Traits":
        mentions, size = self.tables["mentions"], len(self.ids)
        traits, concept = Traits.none(size), numbers(mentions, "concept")
        np.maximum.at(traits.termhood, concept, numbers(mentions, "termhood"))
        np.add.at(traits.votes, (concept, numbers(mentions, "kind")), 1)
        traits.in_maps[:] = np.bincount(numbers(self.tables["map_concepts"], "concept"), minlength=size)
        pairs = np.sort(numbers(mentions, "document") * size + concept)
        traits.in_texts[:] = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] % max(size, 1), minlength=size)
        return traits


@dataclass(frozen=True)
class Traits:
    """For each concept, what decides whether it gets a row, and what it is."""

    in_maps: Rows
    in_texts: Rows
    termhood: NDArray[np.float32]
    # A phrase that the lexicon lacks got a kind at each use.
    votes: Rows

    @classmethod
    def none(cls, size: int) -> "Traits":
        counts = np.zeros((2, size), np.int32)
        return cls(counts[0], counts[1], np.zeros(size, np.float32), np.zeros((size, len(KINDS)), np.int32))

    def add(self, places: Rows, other: "Traits") -> None:
        np.add.at(self.in_maps, places, other.in_maps)
        np.add.at(self.in_texts, places, other.in_texts)
        np.maximum.at(self.termhood, places, other.termhood)
        np.add.at(self.votes, places, other.votes)

    def kinds(self, rows: Rows) -> list[str]:
        votes = self.votes[rows]
        return [
            KINDS[each] for each in np.where(votes.any(axis=1), votes.argmax(axis=1), KINDS.index("other"))
        ]


class Tally:
    """For each concept, the maps and the texts that hold it, and the year of the first."""

    def __init__(self, concepts: int) -> None:
        self.in_maps, self.in_texts = np.zeros((2, concepts), np.int64)
        self.first_year = np.full(concepts, np.nan)

    def add(self, tables: Tables, years: NDArray[Any]) -> "Tally":
        for name, counts in (("map_concepts", self.in_maps), ("uses", self.in_texts)):
            concept = numbers(tables[name], "concept")
            np.add.at(counts, concept, 1)
            np.fmin.at(self.first_year, concept, years[numbers(tables[name], "document")])
        return self


def years_of_ideas(documents: pa.Table) -> NDArray[np.float64]:
    """A book's year says nothing of when an idea came up."""
    is_lesson = np.asarray(pc.match_substring_regex(documents["role"], "^lesson$"))
    return np.where(is_lesson, np.nan, numbers(documents, "year"))


def encoded(columns: list[pa.Array]) -> tuple[pa.Array, list[Rows]]:
    """The distinct ids, and each column as places among them."""
    whole = pa.concat_arrays(columns).dictionary_encode()
    return whole.dictionary, np.split(
        np.asarray(whole.indices), np.cumsum([len(each) for each in columns[:-1]])
    )


def renumbered(tables: Tables, row_of: Rows) -> dict[str, pa.Table]:
    """The corpus's tables of mentions, uses and maps. Concepts with one row become one, and those with -1 go."""
    mentions, maps, links = (tables[name] for name in ("mentions", "map_concepts", "map_links"))
    mentions = numbered(mentions, concept=row_of[numbers(mentions, "concept")])
    maps = numbered(maps.select(["document", "concept", "weight"]), concept=row_of[numbers(maps, "concept")])
    sources, targets = row_of[numbers(links, "source")], row_of[numbers(links, "target")]
    kept = numbered(links, source=sources, target=np.where(sources == targets, -1, targets))
    if min(sources.min(initial=0), targets.min(initial=0)) < 0:
        kept = pa.concat_tables([kept, bridges(links, sources, targets).cast(kept.schema)]).sort_by(
            "document"
        )
    return {
        "mentions": mentions,
        "uses": _uses(mentions),
        "map_concepts": with_places(first_of_each(maps, ("document", "concept")), "rank"),
        "map_links": first_of_each(kept, ("document", "source", "target")),
    }


def _uses(mentions: pa.Table) -> pa.Table:
    keys = numbers(mentions, "document").astype(np.int64) << 32 | numbers(mentions, "concept")
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    first, bounds = order[starts], np.append(starts, len(order))
    whole = np.cumsum(np.append(0, ~numbers(mentions, "nested")[order]))
    first_sentence = numbers(mentions, "sentence")[first]
    columns = {
        "document": numbers(mentions, "document")[first],
        "concept": numbers(mentions, "concept")[first],
        "count": np.diff(bounds),
        "whole": np.diff(whole[bounds]),
        "in_title": first_sentence == 0,
        "first_sentence": first_sentence,
    }
    return pa.table(columns)
