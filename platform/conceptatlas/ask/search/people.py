"""The authors that a typed name may mean."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import Mask, Rows
from conceptatlas_ml.retrieval.terms import fold

_SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})
# To lower case, with spaces for ASCII's punctuation.
_PLAIN = re.sub(rb"[^\w\x80-\xff]", b" ", bytes(range(256))).lower()


def name_words(name: str) -> list[str]:
    """With the family name last, also from "Manning, Christopher"."""
    family, _, given = fold(name).partition(",")
    words = re.findall(r"\w+", f"{given} {family}")
    return [word for word in words if word not in _SUFFIXES] or words


class Families:
    """The authors whose family name is among some words."""

    def __init__(self, snapshot: Snapshot, words: Sequence[str]) -> None:
        self._members: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
        if not words:
            return
        names, (hashes, owners) = snapshot.corpus.column("authors", "name"), snapshot.load(_words_of_names)
        asked = np.array([hash(word.encode(errors="replace")) for word in words], np.int64)
        bounds = hashes.searchsorted(asked[:, None] + [0, 1])
        rows = np.unique(np.concatenate([owners[first:last] for first, last in bounds]))
        for row, name in zip(rows.tolist(), names.take(rows).to_pylist(), strict=True):
            if own := name_words(name):
                self._members[own[-1]].append((row, own))

    def called(self, typed: Sequence[str], *, by_stored_initials: bool = True) -> list[int]:
        """By a family name alone, or with given names or initials, in either order."""
        turned = [*typed[1:], *typed[:1]]
        for words, loosely in ((typed, False), (turned, False), (typed, by_stored_initials)):
            family = self._members.get(words[-1], []) if words else []
            if rows := [row for row, own in family if _fits(words, own, loosely)]:
                return rows
        return []


def _words_of_names(snapshot: Snapshot) -> tuple[Rows, Rows]:
    """Their hashes in rising order, and each one's author. One text is split much faster than each name."""
    names = snapshot.corpus.column("authors", "name")

    def make() -> tuple[Rows, Rows]:
        folded = (name if name.isascii() else " ".join(name_words(name)) for name in names.to_pylist())
        text = b" | ".join(name.encode().translate(_PLAIN) for name in folded)
        hashes = np.fromiter(map(hash, text.split()), np.int64)
        order = np.argsort(hashes)
        return hashes[order], np.cumsum(hashes == hash(b"|"), dtype=np.int32)[order]

    return snapshot.carry("words of names", names, make)


def _fits(typed: Sequence[str], own: list[str], by_stored_initials: bool) -> bool:
    def agree(one: str, other: str) -> bool:
        return one in (other, other[0]) or (by_stored_initials and other == one[0])

    if own[-len(typed) :] == list(typed):
        return True
    # Either may leave out middle names.
    return len(own) > 1 and agree(typed[0], own[0]) and all(map(agree, typed[-2:0:-1], own[-2:0:-1]))


def papers_of(snapshot: Snapshot, authors: Sequence[int]) -> Mask:
    corpus = snapshot.corpus
    wrote = np.isin(corpus.array("authorships", "author"), authors)
    return (
        np.bincount(corpus.array("authorships", "document")[wrote], minlength=corpus.summary["documents"]) > 0
    )


def paper_counts(snapshot: Snapshot) -> Rows:
    authors = len(snapshot.corpus.column("authors", "id"))
    return np.bincount(snapshot.corpus.array("authorships", "author"), minlength=authors)
