"""A long phrase that one paper uses once gives way to the terms in it.

No other map would ever hold "SQuAD v1.1 question answering test F1", but many hold SQuAD, question answering and F1.
"""

import numpy as np

from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.phrases.lexicon import KnownPhrases
from conceptatlas_ml.phrases.stream import Matches, WordStream

LONG = 4
# Terms that this many papers use must make up half of a long phrase, or the last two words of one of three.
WELL_KNOWN = 40
_MOST_PARTS = 3


def shrunk(stream: WordStream, phrases: Matches, matches: Matches, known: KnownPhrases) -> Matches:
    """The phrases, in order, with each such one replaced by terms that do not overlap."""
    lengths, keys = phrases.ends - phrases.firsts, stream.keys(phrases.firsts, phrases.ends)
    _, same, uses = np.unique(keys + stream.rows[phrases.firsts].astype(np.uint64), False, True, True)
    is_passing = (phrases.terms < 0) & (uses[same] == 1)
    owners = phrases.holding(matches)
    is_part = (known.termhood[matches.terms] >= IS_TERM) & known.is_nestable[matches.terms]
    inner = np.flatnonzero(is_part & np.append(is_passing & (lengths >= LONG - 1), False)[owners])
    # From the head backwards, and the longest first.
    inner = inner[np.lexsort((matches.firsts[inner], -matches.ends[inner]))]
    free_up_to, chosen = phrases.ends.copy(), []
    for _ in range(_MOST_PARTS):
        inner = inner[matches.ends[inner] <= free_up_to[owners[inner]]]
        chosen.append(inner[np.unique(owners[inner], return_index=True)[1]])
        free_up_to[owners[chosen[-1]]] = matches.firsts[chosen[-1]]
    parts = np.concatenate(chosen)
    owner, size = owners[parts], matches.ends[parts] - matches.firsts[parts]
    is_well_known = known.documents[matches.terms[parts]] >= WELL_KNOWN
    gives_way = (lengths >= LONG) & (2 * np.bincount(owner, size * is_well_known, len(lengths)) >= lengths)
    gives_way[owner[is_well_known & (matches.ends[parts] == phrases.ends[owner]) & (size > 1)]] = True
    found = Matches.joined(phrases.only(~gives_way), matches.only(parts[gives_way[owner]]))
    return found.only(np.argsort(found.firsts))
