"""From the network's complete weighted graph to a few links, each with the sentence behind it."""

import re

import numpy as np

from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.initial_graph import occurrences_of
from conceptatlas_ml.maps.occurrences import Indices, Mask, Numbers

_STRONG = 0.6
_MOST_JOINING_WORDS = 6
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_CLAUSE_BREAK = re.compile(r"[.;:!?()\[\]{}]|,.*,")
_TRAILING = frozenset({"a", "an", "the", "our", "its", "their", "this", "these"})


def keep_links(weights: Numbers, present: Mask, most_extra: int) -> Mask:
    """Each map's maximum spanning tree, and the strongest of its other strong links; above the diagonal."""
    maps, size = present.shape
    each = np.arange(maps)
    kept = np.zeros(weights.shape, np.bool_)
    waiting = present.copy()
    waiting[:, 0] = False
    strongest, partner = weights[:, 0].copy(), np.zeros((maps, size), np.int64)
    for _ in range(size - 1):
        node = np.where(waiting, strongest, -1).argmax(1)
        other = partner[each, node]
        kept[each, np.minimum(node, other), np.maximum(node, other)] |= waiting[each, node]
        waiting[each, node] = False
        offered = weights[each, node]
        partner = np.where(offered > strongest, node[:, None], partner)
        strongest = np.maximum(strongest, offered)
    others = np.triu(present[:, :, None] & present[:, None], 1) & ~kept
    offers = (weights * others).reshape(maps, -1)
    best = np.argsort(-offers, axis=1, kind="stable")[:, :most_extra]
    kept.reshape(maps, -1)[each[:, None], best] |= offers[each[:, None], best] >= _STRONG
    return kept


def find_support(candidates: Candidates, ends: Indices) -> Indices:
    """For pairs of candidates, the place where they stand closest in one sentence.

    Each row is (the earlier candidate, the later, sentence, start of the gap, its end), with sentence -1 for none.
    """
    mapped = np.unique(ends)
    occurrences, place = occurrences_of(candidates, mapped)
    candidate = mapped[place]
    earlier, later = map(np.concatenate, zip(*occurrences.pairs_in_a_sentence(), strict=True))
    found = np.column_stack(
        [
            candidate[earlier],
            candidate[later],
            occurrences.sentence[earlier],
            occurrences.end[earlier],
            occurrences.start[later],
        ]
    )
    found = found[np.lexsort((found[:, 3], found[:, 4] - found[:, 3]))]
    unsupported = np.column_stack([np.sort(ends), np.full(len(ends), -1), np.zeros((len(ends), 2), np.int64)])
    rows = np.concatenate([found, unsupported])
    keys = rows[:, :2].min(1) * len(candidates) + rows[:, :2].max(1)
    distinct, firsts = np.unique(keys, return_index=True)
    support: Indices = rows[firsts[np.searchsorted(distinct, keys[len(found) :])]]
    return support


def joining_words(gap: str) -> str:
    """What stands between two concepts, if it is short enough to read as the name of their relation."""
    if len(gap) > 120:
        return ""
    gap = _BRACKETED.sub(" ", gap).strip(" \t\r\n,\"'“”‘’-–—")
    words = gap.split()
    while words and words[-1].lower() in _TRAILING:
        words.pop()
    if len(words) > _MOST_JOINING_WORDS or _CLAUSE_BREAK.search(gap) or not any(map(str.isalpha, gap)):
        return ""
    return " ".join(words).rstrip(",")
