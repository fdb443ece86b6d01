"""The evidence behind a dependency that a person can check: a count of papers, and one sentence."""

from dataclasses import dataclass

import numpy as np

from conceptatlas_ml.dependencies.edges import Edges, Rows, ranks_within, share
from conceptatlas_ml.dependencies.learned.cues import Mentions
from conceptatlas_ml.dependencies.learned.meetings import Meetings

# An example is sought among this many of the concept's mentions.
MENTIONS_TRIED = 150
# Two names this many characters apart usually stand in one clause, with a verb between them.
_TELLING_DISTANCE = 20


@dataclass(frozen=True)
class Examples:
    """Row for row with the edges. The mentions are row numbers, and -1 where there is none."""

    papers: Rows
    # The prerequisite's mention: beside the concept if it ever is, and else in one of the concept's papers.
    prerequisite: Rows
    concept: Rows


def _once_each(place: Rows, mentions: Mentions, chosen: Rows) -> Rows:
    """Of the chosen mentions, the first of each concept in each place."""
    keys = (place[chosen].astype(np.int64) << 32) | mentions.concept[chosen]
    return np.asarray(chosen[np.unique(keys, return_index=True)[1]])


def find_examples(edges: Edges, mentions: Mentions, concepts: int) -> Examples:
    prerequisite, concept = np.full(len(edges), -1), np.full(len(edges), -1)
    joined = np.zeros(concepts, dtype=bool)
    joined[edges.source] = joined[edges.target] = True
    wanted = np.flatnonzero(joined[mentions.concept])
    whole, in_body = ~mentions.nested, mentions.sentence > 0

    rows = _once_each(mentions.document, mentions, wanted)
    met = Meetings(edges, mentions.document[rows], mentions.concept[rows], concepts)
    papers = met.total().astype(np.int64)
    source, target = rows[met.source], rows[met.target]
    best = met.best(1 + 2.0 * whole[target] + ~in_body[source])
    prerequisite[met.pair[best]] = target[best]

    changes = np.diff(mentions.document, prepend=-1) | np.diff(mentions.sentence, prepend=-1)
    sentence = np.cumsum(changes != 0)
    rows = _once_each(sentence, mentions, wanted)
    # A concept is explained where it stands whole, early in a text.
    promise = whole[rows] + share(in_body[rows], 2 + mentions.sentence[rows])
    tried = ranks_within(mentions.concept[rows], promise) < MENTIONS_TRIED
    met = Meetings(edges, sentence[rows], mentions.concept[rows], concepts, tried)
    source, target = rows[met.source], rows[met.target]
    gap = np.maximum(
        mentions.start[source] - mentions.end[target], mentions.start[target] - mentions.end[source]
    )
    merit = 1 + in_body[source] + 2.0 * whole[source] + 2.0 * whole[target]
    best = met.best((gap >= 0) * (merit + 1 / (1 + np.abs(gap - _TELLING_DISTANCE))))
    prerequisite[met.pair[best]], concept[met.pair[best]] = target[best], source[best]
    return Examples(papers, prerequisite, concept)
