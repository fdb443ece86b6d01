"""What a few typed letters may be the start of: concepts, topics, authors, venues and papers."""

import heapq
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from conceptatlas.ask import facts
from conceptatlas.ask.browse.topics import topics_by_id
from conceptatlas.store.snapshot import Snapshot

Kind = Literal["concept", "topic", "author", "venue", "document"]
# The most of each kind in a mixed answer.
_SHARES: dict[Kind, int] = {"concept": 5, "topic": 1, "author": 2, "venue": 1, "document": 3}
_WHEN_ALONE = 8
_SPELT = {"concepts": ["name", "aliases", "listed"], "authors": ["name"], "documents": ["title", "id"]}
_KEY = 4  # bytes


@dataclass(frozen=True)
class Suggestion:
    """`count` is the number of its papers, or for a paper the number of its citations."""

    kind: Kind
    id: str
    name: str
    count: int


def suggest(snapshot: Snapshot, typed: str, kind: Kind | None = None) -> list[Suggestion]:
    if typed.isascii():  # Arrow takes longer to compile its Unicode classes than the whole look-up takes.
        words = " ".join(re.findall("[a-z0-9+#]+", typed.lower())).encode()
    else:
        words = _folded(pa.array([typed]))[0].as_py().encode()
    if not words:
        return []
    indexes = snapshot.load(name_indexes)
    shares = {kind: _WHEN_ALONE} if kind else _SHARES
    found = {each: indexes[each].matches(words, share) for each, share in shares.items()}
    names = facts.names(snapshot, **{each: list(counts) for each, counts in found.items()})
    return [
        Suggestion(each, identifier, names[each, identifier], count)
        for each, counts in found.items()
        for identifier, count in counts.items()
        if (each, identifier) in names
    ]


class _Spellings:
    """Every spelling as a line of one text, the commonest thing's first, and its words by their first bytes."""

    def __init__(
        self,
        owners: NDArray[Any],
        standing: NDArray[Any],
        names: pa.Array,
        others: pa.ListArray | None = None,
    ) -> None:
        """`owners` has each name's row, and `others` its further spellings. `standing` is by row."""
        rows, spellings = np.arange(len(names)), names
        if others is not None:
            rows = np.concatenate([rows, pc.list_parent_indices(others).to_numpy()])
            spellings = pa.concat_arrays([names, others.flatten()])
        order = np.argsort(-standing[owners[rows]], kind="stable")
        self._rows, self.standing = owners[rows[order]], standing
        folded = _folded(spellings.take(order)).cast(pa.binary()).to_pylist()
        self._hashes = np.array([hash(spelling) for spelling in folded], np.int64)
        self._ends = np.cumsum([len(spelling) + 2 for spelling in folded], dtype=np.int64)
        self._text = np.frombuffer(
            b"".join(b" %b\n" % spelling for spelling in folded) + bytes(_KEY), np.uint8
        )
        starts = np.flatnonzero(self._text == ord(" ")) + 1
        keys = sliding_window_view(self._text, _KEY)[starts].view(">u4").ravel()
        self._words = np.sort(keys.astype(np.uint64) << 32 | starts.astype(np.uint64))

    def matches(self, words: bytes) -> Iterator[tuple[bool, float, int]]:
        """Sort keys that end in the row: whole names first, then those that hold the words, each by standing."""
        whole = np.flatnonzero(self._hashes == hash(words)).tolist()
        for is_part, lines in ((False, whole), (True, self._lines_holding(words))):
            for line in lines:
                yield is_part, -self.standing[self._rows[line]], int(self._rows[line])

    def _lines_holding(self, words: bytes) -> Iterator[int]:
        bounds = [int.from_bytes(words[:_KEY].ljust(8, fill)) for fill in (b"\x00", b"\xff")]
        first, last = self._words.searchsorted(np.array(bounds, np.uint64))
        starts = np.sort(self._words[first:last].astype(np.uint32))
        for offset in range(_KEY, len(words)):
            starts = starts[self._text[starts + offset] == words[offset]]
        return (int(self._ends.searchsorted(int(start), "right")) for start in starts)


@dataclass(frozen=True)
class _Index:
    ids: pa.Array
    counts: NDArray[Any]
    spellings: _Spellings
    # The rows that have changed since `spellings` was made, and their spellings now.
    changed: frozenset[int] = frozenset()
    recent: _Spellings | None = None

    def matches(self, words: bytes, most: int) -> dict[str, int]:
        """Their ids and counts."""
        unchanged = (match for match in self.spellings.matches(words) if match[2] not in self.changed)
        rows: dict[int, None] = {}
        for *_, row in heapq.merge(unchanged, self.recent.matches(words) if self.recent else ()):
            rows[row] = None
            if len(rows) == most:
                break
        return {self.ids[row].as_py(): int(self.counts[row]) for row in rows}


def name_indexes(snapshot: Snapshot) -> dict[Kind, _Index]:
    corpus = snapshot.corpus
    mapped = corpus.array("concepts", "documents")
    cited = pc.fill_null(corpus.column("documents", "times_cited"), 0).to_numpy()
    written = np.bincount(
        corpus.array("authorships", "author"), minlength=len(corpus.column("authors", "id"))
    )
    topics = [(topic.id, topic.name, topic.documents) for topic in snapshot.load(topics_by_id).values()]
    venues = [(row["id"], row["name"], row["documents"]) for row in snapshot.rows("venue_list")]
    return {
        "concept": _index(snapshot, "concepts", mapped, lambda: mapped),
        "topic": _listed_index(topics),
        "author": _index(snapshot, "authors", written, lambda: written),
        "venue": _listed_index(venues),
        "document": _index(snapshot, "documents", cited, lambda: _standing(snapshot, cited, written)),
    }


def _index(
    snapshot: Snapshot, table: str, counts: NDArray[Any], standing: Callable[[], NDArray[Any]]
) -> _Index:
    """The order of the rows stands until the next refresh, and new ones come last."""
    layers, columns = snapshot.corpus.layers, _SPELT[table]
    stored = snapshot.carry(
        f"spellings of {table}",
        layers.base,
        lambda: _spellings(layers.base.table(table, columns), standing()),
    )
    ids, changed = snapshot.corpus.column(table, "id"), layers.changed(table)
    if not len(changed):
        return _Index(ids, counts, stored)
    padded = np.pad(stored.standing, (0, max(len(ids) - len(stored.standing), 0)))
    recent = _spellings(layers.table(table, columns, changed), padded, changed)
    return _Index(ids, counts, stored, frozenset(changed.tolist()), recent)


def _spellings(table: pa.Table, standing: NDArray[Any], rows: NDArray[Any] | None = None) -> _Spellings:
    rows = np.arange(len(table)) if rows is None else rows
    if "listed" in table.column_names:
        rows, table = rows[table["listed"].to_numpy()], table.filter(table["listed"]).drop_columns("listed")
    names, *others = (column.combine_chunks() for column in table.columns)
    if "id" in table.column_names:
        others = [pa.ListArray.from_arrays(np.arange(len(names) + 1, dtype=np.int32), others[0])]
    return _Spellings(rows, standing, names, *others)


def _standing(snapshot: Snapshot, cited: NDArray[Any], written: NDArray[Any]) -> NDArray[Any]:
    """How likely a paper is to be the one meant: by its citations, the ideas it brought, and its authors."""
    corpus = snapshot.corpus
    introduced, known = np.zeros(len(cited)), np.zeros(len(cited))
    claims = snapshot.rows("introducers")
    rows = facts.rows_of(snapshot, "documents", [each["id"] for each in claims])
    introduced[rows[rows >= 0]] = np.array([each["uses"] for each in claims])[rows >= 0]
    np.maximum.at(
        known, corpus.array("authorships", "document"), written[corpus.array("authorships", "author")]
    )
    return np.asarray(np.log1p(np.maximum(cited, 0) + introduced) + 0.5 * np.log1p(known))


def _listed_index(rows: list[tuple[str, str, int]]) -> _Index:
    ids, names = (pa.array([row[column] for row in rows], pa.string()) for column in (0, 1))
    counts = np.array([row[2] for row in rows], np.int64)
    return _Index(ids, counts, _Spellings(np.arange(len(rows)), counts, names))


def _folded(names: pa.Array) -> pa.Array:
    """Lower case, without accents, and with one space for whatever lies between words."""
    plain = pc.replace_substring_regex(pc.utf8_normalize(pc.fill_null(names, ""), "NFKD"), r"\p{Mn}", "")
    spaced = pc.replace_substring_regex(pc.utf8_lower(plain), r"[^\p{L}\p{N}\p{M}+#]+", " ")
    return pc.utf8_trim_whitespace(spaced)
