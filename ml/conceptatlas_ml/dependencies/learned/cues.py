"""How papers word their mentions of a concept. The cues are English grammar, and belong to no field."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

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
}
CLASSES = {name: number for number, name in enumerate(BEFORE, start=1)}
_WINDOW = 8
# The longest stretch between two neighbours that is only a cue: ", and the " or " that is based on the ".
_LIST_GAP, _CUE_GAP = 10, 24
# The marks of a mention, as bits: it is named as a means, or it has a capital within a sentence.
HABITS = {"tool": 1, "capital": 2}
WAYS = ("marks", "listed", "example", "used_for", "kind_of", "definition")
_COUNTS_AT_ONCE = 1_000_000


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
    # For each mention: the sum of its `HABITS`.
    marks: Rows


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
    capital &= ~second_capital & ~_ends_with(before, ". ")
    tool = (cue == CLASSES["means"]) | _ends_with(texts.before(end + 6), "-based", " based")
    return Wording(cue, tool * HABITS["tool"] + capital * HABITS["capital"])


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


@dataclass(frozen=True)
class Phrasing:
    """All that the model keeps of the texts. For each of `WAYS`, how often they join two concepts so.

    The pairs are in order. Under "marks", a target is no concept but the marks of mentions outside titles.
    """

    counts: Mapping[str, Edges]

    @classmethod
    def total(cls, parts: Iterable[Mapping[str, Edges]]) -> "Phrasing":
        waiting: dict[str, list[Edges]] = {way: [] for way in WAYS}
        for part in parts:
            for way, counts in waiting.items():
                counts.append(part[way])
                if sum(map(len, counts[1:])) > max(len(counts[0]), _COUNTS_AT_ONCE):
                    counts[:] = [Edges.joined(counts).summed()]
        return cls({way: Edges.joined(waiting.pop(way)).summed() for way in WAYS})

    @cached_property
    def _keys(self) -> dict[str, Rows]:
        return {way: counts.keys() for way, counts in self.counts.items()}

    def times(self, way: str, pairs: Edges) -> Values:
        """0 for a concept that came after the count."""
        keys, wanted = self._keys[way], pairs.keys()
        if len(keys) == 0:
            return np.zeros(len(pairs))
        places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
        return np.asarray(self.counts[way].weight[places] * (keys[places] == wanted), float)

    @cached_property
    def _usual(self) -> Values:
        marks = self.counts["marks"]
        return np.bincount(marks.target, marks.weight, 4) / max(marks.weight.sum(), 1)

    def habits(self, concepts: Rows) -> dict[str, Values]:
        """The root of the share of each one's mentions with the mark. With few, it leans towards the corpus's."""
        marks = np.arange(4)
        cells = Edges(concepts.repeat(4), np.tile(marks, len(concepts)), np.ones(4 * len(concepts)))
        counts = self.times("marks", cells).reshape(-1, 4) + self._usual
        totals = counts.sum(axis=1).clip(1)
        return {name: np.sqrt(counts @ (marks & bit > 0) / totals) for name, bit in HABITS.items()}


def phrasing_of(mentions: Mentions, texts: Sequence[str]) -> dict[str, Edges]:
    """The ways that are read off the texts themselves. A pair may come more than once."""
    wording = wording_of(mentions, Texts(texts))
    first, second, cue = neighbours(mentions, wording.cue)
    joined = Edges(first, second, np.ones(len(cue)))
    keys, times = np.unique((4 * mentions.concept + wording.marks)[mentions.sentence > 0], return_counts=True)
    marks = Edges(keys // 4, keys % 4, times.astype(float))
    return {"marks": marks} | {name: joined.take(cue == CLASSES[name]) for name in ("listed", "example")}
