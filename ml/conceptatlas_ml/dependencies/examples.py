"""The evidence behind a dependency that a person can check: a count of papers, and one sentence."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.cues import Mentions
from conceptatlas_ml.dependencies.edges import Edges, Rows, Values, cells_at, ranks_within

# An example is sought among this many of the concept's mentions.
MENTIONS_TRIED = 150
# Two names this many characters apart usually stand in one clause, with a verb between them.
_TELLING_DISTANCE = 45


@dataclass(frozen=True)
class Examples:
    """Row for row with the edges. The mentions are row numbers, and -1 where there is none."""

    papers: Rows
    # The prerequisite's mention: beside the concept if it ever is, and else in one of the concept's papers.
    prerequisite: Rows
    concept: Rows


class _Places:
    """For each place (a paper or a sentence) and concept, the number of one mention there."""

    def __init__(self, mentions: Mentions, place: Rows, chosen: Rows, concepts: int) -> None:
        _, first = np.unique(
            place[chosen].astype(np.int64) * concepts + mentions.concept[chosen], return_index=True
        )
        self.mentions = chosen[first]
        self._concept, self._place = mentions.concept, place
        cells = (place[self.mentions], mentions.concept[self.mentions])
        self._matrix = csr_array((self.mentions + 1, cells), shape=(int(place.max()) + 1, concepts))

    def meetings(self, edges: Edges, tried: Rows) -> tuple[Rows, Rows, Rows]:
        """Each edge, mention of its source among `tried`, and mention of its target that share a place."""
        cells = (self._concept[tried], self._place[tried])
        of_source = csr_array((tried, cells), shape=self._matrix.shape[::-1])[edges.source]
        edge = np.repeat(np.arange(len(edges)), np.diff(of_source.indptr))
        of_target = cells_at(self._matrix, of_source.indices, edges.target[edge]).astype(np.int64) - 1
        met = of_target >= 0
        return edge[met], of_source.data[met], of_target[met]


def _best(edge: Rows, merit: Values) -> Rows:
    return np.flatnonzero(ranks_within(edge, merit) == 0)


def find_examples(edges: Edges, mentions: Mentions, concepts: int) -> Examples:
    prerequisite, concept = np.full(len(edges), -1), np.full(len(edges), -1)
    if len(edges) == 0:
        return Examples(np.zeros(0, dtype=np.int64), prerequisite, concept)
    joined = np.zeros(concepts, dtype=bool)
    joined[edges.source] = joined[edges.target] = True
    wanted = np.flatnonzero(joined[mentions.concept])
    in_body = mentions.sentence > 0

    papers = _Places(mentions, mentions.document, wanted, concepts)
    edge, of_source, of_target = papers.meetings(edges, papers.mentions)
    counts = np.bincount(edge, minlength=len(edges))
    best = _best(edge, 2.0 * ~mentions.nested[of_target] + ~in_body[of_source])
    prerequisite[edge[best]] = of_target[best]

    new_sentence = (np.diff(mentions.document, prepend=-1) != 0) | (
        np.diff(mentions.sentence, prepend=-1) != 0
    )
    sentences = _Places(mentions, np.cumsum(new_sentence), wanted, concepts)
    tried = sentences.mentions
    # A concept is explained where it stands whole, early in a text.
    promise = ~mentions.nested[tried] + in_body[tried] / (2.0 + mentions.sentence[tried])
    tried = tried[ranks_within(mentions.concept[tried], promise) < MENTIONS_TRIED]
    edge, of_source, of_target = sentences.meetings(edges, tried)
    distance = np.abs(mentions.start[of_source] - mentions.start[of_target])
    apart = (mentions.end[of_source] <= mentions.start[of_target]) | (
        mentions.end[of_target] <= mentions.start[of_source]
    )
    merit = 1 + in_body[of_source] + 2.0 * ~mentions.nested[of_source] + 2.0 * ~mentions.nested[of_target]
    best = _best(edge, apart * (merit + 1 / (1 + np.abs(distance - _TELLING_DISTANCE))))
    best = best[apart[best]]
    prerequisite[edge[best]], concept[edge[best]] = of_target[best], of_source[best]
    return Examples(counts, prerequisite, concept)
