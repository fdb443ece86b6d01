"""What a few typed letters may be the start of: concepts, topics, authors, venues and papers."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.browsing.topics import topics_by_id
from conceptatlas.snapshot import Snapshot

Kind = Literal["concept", "topic", "author", "venue", "document"]
# The most of each kind in a mixed answer.
_SHARES: dict[Kind, int] = {"concept": 5, "topic": 1, "author": 2, "venue": 1, "document": 3}
_WHEN_ALONE = 8


@dataclass(frozen=True)
class Suggestion:
    """`count` is the number of its papers, or for a paper the number of its citations."""

    kind: Kind
    id: str
    name: str
    count: int


def suggest(snapshot: Snapshot, typed: str, kind: Kind | None = None) -> list[Suggestion]:
    words = _folded(pa.array([typed]))[0].as_py().strip().encode()
    if not words:
        return []
    indexes = snapshot.load(name_indexes)
    if kind:
        return indexes[kind].matches(words, _WHEN_ALONE)
    return [found for each, share in _SHARES.items() for found in indexes[each].matches(words, share)]


class _Index:
    """Every name in one string, commonest first, so that a scan stops at the first few matches."""

    def __init__(
        self, kind: Kind, ids: pa.Array, names: pa.Array, counts: NDArray[Any], others: pa.Array | None = None
    ) -> None:
        self._kind, self._ids, self._names, self._counts = kind, ids, names, counts
        self._order = np.argsort(-counts, kind="stable")
        spellings = _folded(names)
        if others is not None:
            spellings = pc.binary_join_element_wise(spellings, others, " | ")
        lines = pc.binary_join_element_wise("| ", spellings.take(self._order), " |\n", "").cast(pa.binary())
        self._ends = np.cumsum(pc.binary_length(lines).to_numpy())
        self._text = b"".join(lines.to_pylist())

    def matches(self, words: bytes, most: int) -> list[Suggestion]:
        whole = islice(self._rows_holding(b"| " + words + b" |"), most)
        begun = islice(self._rows_holding(b" " + words), most)
        rows = list(dict.fromkeys([*whole, *begun]))[:most]
        return [
            Suggestion(self._kind, self._ids[row].as_py(), self._names[row].as_py(), int(self._counts[row]))
            for row in rows
        ]

    def _rows_holding(self, part: bytes) -> Iterator[int]:
        start = 0
        while (found := self._text.find(part, start)) >= 0:
            line = int(self._ends.searchsorted(found, "right"))
            yield int(self._order[line])
            start = int(self._ends[line])


def name_indexes(snapshot: Snapshot) -> dict[Kind, _Index]:
    corpus = snapshot.corpus
    concepts = corpus.table("concepts", ["id", "name", "aliases", "documents"])
    concepts = concepts.filter(corpus.column("concepts", "listed"))
    ids, names, aliases, mapped = (column.combine_chunks() for column in concepts.columns)
    aliases = pa.ListArray.from_arrays(aliases.offsets, _folded(aliases.values))
    papers, titles = corpus.column("documents", "id"), corpus.column("documents", "title")
    cited = pc.fill_null(corpus.column("documents", "citation_count"), 0).to_numpy()
    authors = corpus.column("authors", "id")
    written = np.bincount(corpus.array("authorships", "author"), minlength=len(authors))
    topics = [(topic.id, topic.name, topic.documents) for topic in snapshot.load(topics_by_id).values()]
    venues = [(row["id"], row["name"], row["documents"]) for row in snapshot.rows("venue_list")]
    return {
        "concept": _Index("concept", ids, names, mapped.to_numpy(), pc.binary_join(aliases, " | ")),
        "topic": _listed_index("topic", topics),
        "author": _Index("author", authors, corpus.column("authors", "name"), written),
        "venue": _listed_index("venue", venues),
        "document": _Index("document", papers, titles, cited, _folded(papers)),
    }


def _listed_index(kind: Kind, rows: list[tuple[str, str, int]]) -> _Index:
    ids, names = (pa.array([row[column] for row in rows], pa.string()) for column in (0, 1))
    return _Index(kind, ids, names, np.array([row[2] for row in rows], np.int64))


def _folded(names: pa.Array) -> pa.Array:
    """Lower case, without accents, and with one space for whatever lies between words."""
    plain = pc.replace_substring_regex(pc.utf8_normalize(pc.fill_null(names, ""), "NFKD"), r"\p{Mn}", "")
    spaced = pc.replace_substring_regex(pc.utf8_lower(plain), r"[^\p{L}\p{N}\p{M}+#]+", " ")
    return pc.utf8_trim_whitespace(spaced)
