"""From the network's complete weighted graph to a few links, each with the sentence behind it."""

import re
from functools import lru_cache

import numpy as np

from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.occurrences import Indices, Mask, Numbers

_STRONG = 0.6
_MOST_JOINING_WORDS = 6
# These three count characters.
_SHORTEST_WORDS = 4
_WORDLESS_GAP = 40
_LONGEST_GAP = 120
_PADDING = " \t\r\n,\"'“”‘’-–—"
_LEADING_BRACKET = re.compile(r"^\s*(?:\([^()]*\)|\[[^\[\]]*\])")
_CLAUSE_BREAK = re.compile(r"[.;:!?()\[\]{}]|,.*,")
# "Is a novel" is cut to "is", but "is a kind of" stays.
_OPENS_NEXT_PHRASE = re.compile(
    r"(?:^|\s)(?:an?|the|our|its|their|this|these)(?:\s(?!(?:of|for|to|in|on|with|and|that|by|from)$)\S+)?$",
    re.IGNORECASE,
)


def keep_links(weights: Numbers, supported: Mask, present: Mask, most_extra: int) -> Mask:
    """Each map's maximum spanning tree, and the strongest of its other strong links; above the diagonal.

    A link that no sentence supports is kept only where nothing else holds the map together.
    """
    weights = np.where(supported, weights, weights / 1000)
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
    """For pairs of a map's candidates, the place where they stand closest in one sentence.

    Each row is (the earlier candidate, the later, the sentence or -1, start and end of the text that joins them).
    That text is empty where it holds another concept of the map.
    """
    every = candidates.occurrences
    # A nested term reaches as far as the phrase around it.
    around = every.around
    mapped = np.flatnonzero(np.isin(candidates.of_occurrence, ends))
    earlier, later = every[mapped].pairs_in_a_sentence()
    phrases_so_far = np.cumsum(np.diff(around[mapped], prepend=-1) > 0)
    are_neighbours: Mask = phrases_so_far[later] - phrases_so_far[earlier] == 1
    earlier, later = mapped[earlier], mapped[later]
    start, stop = every.end[around[earlier]], every.start[around[later]]
    owners = candidates.of_occurrence
    found = np.column_stack(
        [
            owners[earlier],
            owners[later],
            every.sentence[earlier],
            start,
            np.where(are_neighbours, stop, start),
        ]
    )
    # Words between the two say more than a bare comma does.
    gap = np.where(stop - start < _SHORTEST_WORDS, _WORDLESS_GAP, stop - start)
    found = found[np.lexsort((start, gap, ~are_neighbours))]

    unsupported = np.column_stack([np.sort(ends), np.full(len(ends), -1), np.zeros((len(ends), 2), np.int64)])
    rows = np.concatenate([found, unsupported])
    keys = rows[:, :2].min(1) * len(candidates) + rows[:, :2].max(1)
    distinct, firsts = np.unique(keys, return_index=True)
    support: Indices = rows[firsts[np.searchsorted(distinct, keys[len(found) :])]]
    return support


@lru_cache(maxsize=1 << 12)
def joining_words(gap: str) -> str:
    """What stands between two concepts, if it is short enough to read as the name of their relation."""
    if not 0 < len(gap) <= _LONGEST_GAP:
        return ""
    gap = _LEADING_BRACKET.sub("", gap).strip(_PADDING)
    if _CLAUSE_BREAK.search(gap):
        return ""
    words = _OPENS_NEXT_PHRASE.sub("", " ".join(gap.split())).rstrip(",").split()
    if len(words) > _MOST_JOINING_WORDS:
        return ""
    return " ".join(words) if any(len(word) > 1 and word.isalpha() for word in words) else ""
