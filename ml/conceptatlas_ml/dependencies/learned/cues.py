"""How papers word their mentions of a concept. The cues are English grammar, and belong to no field."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values

# What stands before a mention, or before its article. The first class that fits wins.
# A cue has at most eight characters, so some are only the end of their words.
BEFORE = {
    "means": (
        "ased on ",
        " using ",
        " use ",
        " uses ",
        " with ",
        " via ",
        " by ",
        "through ",
        " extend ",
        "extends ",
    ),
    "example": ("such as ", "cluding ", " like ", "e.g., ", "e.g. "),
    "listed": (" and ", " or ", ", ", "/", " vs. ", " vs "),
    "for": (" for ",),
}
CLASSES = {name: number for number, name in enumerate(BEFORE, start=1)}
_WINDOW = 8
# The longest stretch between two neighbours that is only a cue: ", and the " or " that is based on the ".
_LIST_GAP, _CUE_GAP = 10, 24


@dataclass(frozen=True)
class Mentions:
    """In order of document and place. `start` and `end` count characters."""

    document: Rows
    concept: Rows
    sentence: Rows
    start: Rows
    end: Rows
    nested: Mask

    def take(self, chosen: Rows | Mask) -> "Mentions":
        return Mentions(*(column[chosen] for column in vars(self).values()))


class Texts:
    """All texts end to end, one byte for each character, so that a cue is tested at every mention at once."""

    def __init__(self, texts: Sequence[str]) -> None:
        padding = b" " * _WINDOW
        encoded = [text.encode("ascii", "replace") for text in texts]
        self._bytes = padding.join([b"", *encoded, padding])
        sizes = np.array([len(text) + _WINDOW for text in encoded], dtype=np.int64)
        self.offsets = np.cumsum(sizes) - sizes + _WINDOW
        self.characters = np.frombuffer(self._bytes, np.uint8)
        self._windows = np.ndarray((len(self._bytes) - _WINDOW + 1,), "<u8", self._bytes, strides=(1,))

    def before(self, places: Rows) -> Rows:
        """The eight characters before each place, as one number, with letters in lower case."""
        return np.asarray(self._windows[places - _WINDOW] | np.uint64(0x2020202020202020))


def _ends_with(windows: Rows, *endings: str) -> Mask:
    found = np.zeros(len(windows), dtype=bool)
    for ending in endings:
        found |= windows >> np.uint64(8 * (_WINDOW - len(ending))) == int.from_bytes(
            ending.encode(), "little"
        )
    return found


@dataclass(frozen=True)
class Wording:
    # For each mention: the number of its class in `CLASSES`, or 0.
    cue: Rows
    # For each mention, by name: yes or no.
    marks: dict[str, Mask]


def wording_of(mentions: Mentions, texts: Texts) -> Wording:
    start = texts.offsets[mentions.document] + mentions.start
    end = texts.offsets[mentions.document] + mentions.end
    before = texts.before(start)
    the, a, an = (_ends_with(before, article) for article in (" the ", " a ", " an "))
    before = texts.before(np.maximum(start - 4 * the - 2 * a - 3 * an, _WINDOW))
    cue = np.zeros(len(start), dtype=np.int8)
    for name in reversed(BEFORE):
        cue[_ends_with(before, *BEFORE[name])] = CLASSES[name]

    first, second = texts.characters[start], texts.characters[start + 1]
    capital, second_capital = ((letter >= ord("A")) & (letter <= ord("Z")) for letter in (first, second))
    marks = {
        "a": a | an,
        "based": _ends_with(texts.before(end + 6), "-based", " based"),
        "capital": capital & ~second_capital & ~_ends_with(before, ". "),
    }
    return Wording(cue, marks | {name: cue == CLASSES[name] for name in ("means", "for")})


def neighbours(mentions: Mentions, cue: Rows) -> tuple[Rows, Rows, Rows]:
    """Phrases with only a cue between them, as in "A such as B": the first, the second, and the class."""
    whole = np.flatnonzero(~mentions.nested)
    first, second = whole[:-1], whole[1:]
    gap = mentions.start[second] - mentions.end[first]
    joined = (cue[second] > 0) & (gap <= np.where(cue[second] == CLASSES["listed"], _LIST_GAP, _CUE_GAP))
    joined &= mentions.document[first] == mentions.document[second]
    joined &= mentions.sentence[first] == mentions.sentence[second]
    first, second = first[joined], second[joined]
    return mentions.concept[first], mentions.concept[second], cue[second]


def habits(mentions: Mentions, wording: Wording, concepts: int) -> dict[str, Values]:
    """For each concept and mark, the share of its mentions outside titles that have the mark.

    A concept with few mentions leans towards the share in the whole corpus.
    """
    in_body = mentions.sentence > 0
    totals = np.bincount(mentions.concept[in_body], minlength=concepts)
    shares = {}
    for name, mark in wording.marks.items():
        counts = np.bincount(mentions.concept[mark & in_body], minlength=concepts)
        shares[name] = (counts + counts.sum() / max(totals.sum(), 1)) / (totals + 1)
    return shares


@dataclass(frozen=True)
class Phrasing:
    """All that the model keeps of the texts: how often they join two concepts in each way, and the `habits`."""

    joins: Mapping[str, Edges]
    habits: Mapping[str, Values]

    def to_arrays(self) -> dict[str, NDArray[Any]]:
        joins = {name: np.stack(list(vars(each).values())) for name, each in self.joins.items()}
        return {**self.habits, **{f"joins.{name}": rows.astype(np.int32) for name, rows in joins.items()}}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]]) -> "Phrasing":
        joins = {name.removeprefix("joins."): Edges(*rows) for name, rows in arrays.items() if rows.ndim == 2}
        return cls(joins, {name: values for name, values in arrays.items() if values.ndim == 1})


def phrasing_of(
    mentions: Mentions, texts: Sequence[str], concepts: int, stated: Mapping[str, Edges]
) -> Phrasing:
    """`stated` holds the joins that earlier stages found."""
    wording = wording_of(mentions, Texts(texts))
    shares = {name: values.astype(np.float16) for name, values in habits(mentions, wording, concepts).items()}
    first, second, cue = neighbours(mentions, wording.cue)
    joined = Edges(first, second, np.ones(len(cue)))
    joins = {name: joined.take(cue == CLASSES[name]) for name in ("listed", "means", "example")}
    return Phrasing(
        {name: Edges.of(each.matrix(concepts)) for name, each in {**joins, **stated}.items()}, shares
    )
