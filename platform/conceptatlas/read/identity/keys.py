"""The keys by which papers are matched, as hashes: an index that holds no wording.

Whatever shares a key shares its hash. The reverse is nearly so, and every match is tested anyway.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from hashlib import blake2s
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.garbled import content_words, garbled_keys, may_be_garbled
from conceptatlas.read.identity.reference_strings import Reference, ids_in
from conceptatlas.store.documents import Document, documents_from_table

# Sorted. Each number has a key's kind in 2 bits, its hash in 32, and the row of its paper in 30.
Index = NDArray[np.uint64]
Rows = NDArray[np.int64]
Keys = Callable[[Document], Iterable[Hashable]]
# Some columns of some rows.
Read = Callable[[Sequence[str], Rows], pa.Table]

_ROW_BITS, _KIND_SHIFT = 30, 62
_LAST_ROW = np.uint64(2**_ROW_BITS - 1)
# Past so many for each paper sought, comparing titles takes longer than reading the papers whole.
_TITLES_COMPARED = 30


class Kind(IntEnum):
    NAME = 0
    TITLE = 1
    GARBLED = 2
    PLACE = 3


def identifiers(paper: Document) -> list[str]:
    """Whatever a reference may give in place of a title."""
    if isinstance(paper, Reference):
        return [*identity.ids_of(paper), paper.doi.lower()]
    says_more = paper.url and (paper.id not in paper.url or "arxiv" in paper.url)
    return [*identity.ids_of(paper), paper.url, paper.doi.lower(), *(ids_in(paper.url) if says_more else ())]


def author_and_year(paper: Document) -> list[Hashable]:
    if not paper.year:
        return []
    name = identity.first_surname(paper)
    initials = {_initial(paper.venue), _initial(paper.title[:30])}
    return [(name, paper.year, part) for part in (*initials, first_page(paper), volume_of(paper)) if part]


@lru_cache(maxsize=1024)
def _initial(text: str) -> str:
    return "".join(content_words(text))[:1]


def first_page(paper: Document) -> str:
    return paper.pages.partition("-")[0]


def volume_of(paper: Document) -> str:
    return paper.volume if isinstance(paper, Reference) else ""


def is_untitled(paper: Document) -> bool:
    return isinstance(paper, Reference) and not paper.title


def _places_held(paper: Document) -> list[Hashable]:
    places = author_and_year(paper)
    return [*places, *(("untitled", place) for place in places)] if is_untitled(paper) else places


def _places_sought(paper: Document) -> list[Hashable]:
    """A place is a match only where one of the two is a reference with no title."""
    places = author_and_year(paper)
    return places if is_untitled(paper) else [("untitled", place) for place in places]


EVERY_KEY: Mapping[Kind, Keys] = {
    Kind.NAME: identifiers,
    Kind.TITLE: identity.title_keys,
    Kind.GARBLED: garbled_keys,
    Kind.PLACE: _places_held,
}
KEYS_SOUGHT = {**EVERY_KEY, Kind.PLACE: _places_sought}
# Those that `find_copies` goes by.
KEYS_OF_COPIES: Mapping[Kind, Keys] = {
    Kind.NAME: lambda paper: [*identity.ids_of(paper), paper.doi.lower()],
    Kind.TITLE: identity.title_keys,
    Kind.GARBLED: garbled_keys,
}


def index_of(papers: Sequence[Document], keys: Mapping[Kind, Keys] = EVERY_KEY) -> Index:
    entries = [
        marked | crc32(str(key).encode()) << _ROW_BITS | row
        for marked, keys_of in ((kind << _KIND_SHIFT, keys_of) for kind, keys_of in keys.items())
        for row, paper in enumerate(papers)
        for key in keys_of(paper)
        if key
    ]
    return np.sort(np.fromiter(set(entries), np.uint64))


def index_of_names(names: Iterable[str]) -> Index:
    """To ask for the papers that have one of these as an id or a DOI."""
    return index_of([Document("")], {Kind.NAME: lambda _: names})


def joined(indexes: Sequence[Index], sizes: Sequence[int]) -> Index:
    """The index of several tables, one after another."""
    starts = np.cumsum([0, *sizes]).astype(np.uint64)
    whole = np.concatenate([np.zeros(0, np.uint64), *map(np.add, indexes, starts)])
    whole.sort()
    return whole


def rows_of(index: Index) -> Rows:
    return (index & _LAST_ROW).astype(np.int64)


def keys_in(index: Index) -> Index:
    return index & ~_LAST_ROW


def of_kind(index: Index, kind: Kind) -> Index:
    first = np.uint64(kind << _KIND_SHIFT)
    return index[
        index.searchsorted(first) : index.searchsorted(first | np.uint64(2**_KIND_SHIFT - 1), "right")
    ]


def sharing(index: Index, wanted: Index) -> Index:
    """The part of the index that has a wanted key."""
    if len(wanted) > len(index):
        starts, ends = _spans(wanted, index)
        return index[starts < ends]
    distinct = wanted[np.diff(keys_in(wanted), append=_LAST_ROW) != 0]
    starts, ends = _spans(index, distinct)
    sizes = ends - starts
    places: Rows = np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
    return index[places]


def digests_of(names: Sequence[str]) -> Rows:
    """Long enough to stand for the names. The first half is the hash that a name has in an index."""
    parts = (
        crc32(name).to_bytes(4) + blake2s(name, digest_size=4).digest() for name in map(str.encode, names)
    )
    return np.frombuffer(b"".join(parts), ">i8").astype(np.int64)


def places_in(rising: Rows, values: Rows) -> Rows:
    """-1 for a value that is not there."""
    starts, ends = rising.searchsorted(values), rising.searchsorted(values, "right")
    return np.where(starts < ends, starts, -1)


class Holdings(NamedTuple):
    """Papers that are read only when a key leads to them."""

    # The index of each part. If its rows are not those of the whole, their numbers there: -1 for none, as the last is.
    parts: Callable[[], Iterable[tuple[Index, Rows | None]]]
    read: Read

    @classmethod
    def of(cls, index: Index, read: Read) -> "Holdings":
        return cls(lambda: [(index, None)], read)

    def rows_like(self, wanted: Index, papers: Sequence[Document]) -> Rows:
        """The rising rows that may match one of the papers, whose keys are `wanted`.

        Thousands of papers have one garbled key, so that alone counts only where the titles are alike too.
        """
        found = self._sharing(wanted)
        garbled = of_kind(found, Kind.GARBLED)
        starts, ends = _spans(wanted, garbled)
        if not 0 < (ends - starts).sum() <= _TITLES_COMPARED * max(len(papers), 100):
            return np.unique(rows_of(found))
        sure = rows_of(found[found >> np.uint64(_KIND_SHIFT) != int(Kind.GARBLED)])
        held = documents_from_table(self.read(("title", "year"), rows_of(garbled)))
        alike = [
            any(may_be_garbled(paper, papers[row]) for row in rows_of(wanted[start:end]).tolist())
            for paper, start, end in zip(held, starts.tolist(), ends.tolist(), strict=True)
        ]
        return np.union1d(sure, rows_of(garbled)[alike])

    def named(self, digests: Rows) -> Rows:
        """For each digest, the row of the paper that has or had this id, or -1."""
        wanted = np.sort(digests.view(np.uint64) >> np.uint64(32) << np.uint64(_ROW_BITS))
        rows = np.unique(rows_of(self._sharing(wanted)))
        ids, others = self.read(("id", "other_ids"), rows).to_pydict().values()
        # Of two papers that had one id the first by id counts, wherever they are stored.
        papers = sorted(zip(ids, others, rows.tolist(), strict=True), reverse=True)
        owners = {name: row for _, names, row in papers for name in names} | {
            name: row for name, _, row in papers
        }
        held = digests_of(list(owners))
        order = np.argsort(held)
        return np.append(np.fromiter(owners.values(), np.int64)[order], -1)[places_in(held[order], digests)]

    def _sharing(self, wanted: Index) -> Index:
        found = [wanted[:0]]
        for index, numbers in self.parts() if len(wanted) else ():
            entries = sharing(index, wanted)
            rows = rows_of(entries) if numbers is None else numbers.take(rows_of(entries), mode="clip")
            found.append(keys_in(entries)[rows >= 0] | rows[rows >= 0].astype(np.uint64))
        return np.sort(np.concatenate(found))


def _spans(index: Index, wanted: Index) -> tuple[Rows, Rows]:
    return index.searchsorted(keys_in(wanted)), index.searchsorted(wanted | _LAST_ROW, "right")
