"""What a few typed letters may be the start of: concepts, topics, authors, venues and papers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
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


class _Index:
    """Every spelling as a line of one text, the commonest thing's first, with the first bytes of each word."""

    def __init__(
        self,
        ids: pa.Array,
        names: pa.Array,
        counts: NDArray[Any],
        others: pa.ListArray | None = None,
        standing: NDArray[Any] | None = None,
    ) -> None:
        """`others` has the further spellings of each name. `standing` orders them, where the counts do not."""
        self._ids, self._counts = ids, counts
        rows, spellings = np.arange(len(names)), names
        if others is not None:
            rows = np.concatenate([rows, pc.list_parent_indices(others).to_numpy()])
            spellings = pa.concat_arrays([names, others.flatten()])
        order = np.argsort(-(counts if standing is None else standing)[rows], kind="stable")
        self._rows = rows[order]
        folded = _folded(spellings.take(order)).cast(pa.binary()).to_pylist()
        self._hashes = np.array([hash(spelling) for spelling in folded], np.int64)
        self._ends = np.cumsum([len(spelling) + 2 for spelling in folded], dtype=np.int64)
        self._text = np.frombuffer(
            b"".join(b" %b\n" % spelling for spelling in folded) + bytes(_KEY), np.uint8
        )
        self._word_starts = np.flatnonzero(self._text == ord(" ")).astype(np.int32) + 1
        self._keys = sliding_window_view(self._text, _KEY)[self._word_starts].view("<u4").ravel()

    def matches(self, words: bytes, most: int) -> dict[str, int]:
        """Their ids and counts. Whole names come before those that only hold the words."""
        whole = np.flatnonzero(self._hashes == hash(words)).tolist()
        rows: dict[int, None] = {}
        for line in chain(whole, self._lines_holding(words)):
            rows[int(self._rows[line])] = None
            if len(rows) == most:
                break
        return {self._ids[row].as_py(): int(self._counts[row]) for row in rows}

    def _lines_holding(self, words: bytes) -> Iterator[int]:
        head = words[:_KEY]
        keys = self._keys if len(head) == _KEY else self._keys & (256 ** len(head) - 1)
        starts = self._word_starts[keys == int.from_bytes(head, "little")]
        for offset in range(_KEY, len(words)):
            starts = starts[self._text[starts + offset] == words[offset]]
        return (int(self._ends.searchsorted(int(start), "right")) for start in starts)


def name_indexes(snapshot: Snapshot) -> dict[Kind, _Index]:
    corpus = snapshot.corpus
    concepts = corpus.table("concepts", ["id", "name", "aliases", "documents"])
    concepts = concepts.filter(corpus.column("concepts", "listed"))
    ids, names, aliases, mapped = (column.combine_chunks() for column in concepts.columns)
    papers, titles = corpus.column("documents", "id"), corpus.column("documents", "title")
    cited = pc.fill_null(corpus.column("documents", "times_cited"), 0).to_numpy()
    own_id = pa.ListArray.from_arrays(np.arange(len(papers) + 1, dtype=np.int32), papers)
    authors = corpus.column("authors", "id")
    written = np.bincount(corpus.array("authorships", "author"), minlength=len(authors))
    topics = [(topic.id, topic.name, topic.documents) for topic in snapshot.load(topics_by_id).values()]
    venues = [(row["id"], row["name"], row["documents"]) for row in snapshot.rows("venue_list")]
    return {
        "concept": _Index(ids, names, mapped.to_numpy(), aliases),
        "topic": _listed_index(topics),
        "author": _Index(authors, corpus.column("authors", "name"), written),
        "venue": _listed_index(venues),
        "document": _Index(papers, titles, cited, own_id, _standing(snapshot, cited, written)),
    }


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
    return _Index(ids, names, np.array([row[2] for row in rows], np.int64))


def _folded(names: pa.Array) -> pa.Array:
    """Lower case, without accents, and with one space for whatever lies between words."""
    plain = pc.replace_substring_regex(pc.utf8_normalize(pc.fill_null(names, ""), "NFKD"), r"\p{Mn}", "")
    spaced = pc.replace_substring_regex(pc.utf8_lower(plain), r"[^\p{L}\p{N}\p{M}+#]+", " ")
    return pc.utf8_trim_whitespace(spaced)
