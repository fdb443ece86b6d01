"""Which paper introduced an idea: the one that gave it its name, or that its users cite for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from conceptatlas_ml.papers.naming_cues import NAMED, Cue, naming_cue
from conceptatlas_ml.papers.timeline import UNDATED, Timeline

Values = NDArray[Any]

# An idea that nobody takes up within this many years was found again later, or is a namesake.
UPTAKE_YEARS = 5
# So is one that was then used in fewer than this share of the years.
_STEADY = 0.6
# Among more papers that take up an outside idea in one year, some will word it like a naming.
_MOST_RIVALS = 12
_CROWD = 25
# Preprints and namesakes are used first, so a paper may follow a few uses, if far more follow it.
_MOST_PREPRINT_USES = 2
_MOST_EARLIER = 20
_LATER_USES_PER_EARLIER = 12
# A paper is credited if this many of a term's later users cite it, and this share of those that have references;
# if they are this share of all that cite it; and if hardly any paper had the term before.
_CITING_USERS = 5
_CITING_SHARE = 0.15
_SHARE_OF_CITATIONS = 0.05
_STRAY_USES = 8
# A paper says what it brings at its start.
_OPENING_CHARACTERS = 2000


@dataclass(frozen=True)
class Uses:
    """One row for each paper and term in it, sorted by document and then by concept."""

    document: Values
    concept: Values
    in_title: Values

    def find(self, documents: Values, concepts: Values) -> Values:
        """The row of each pair, or -1."""
        if not len(self.document):
            return np.full(len(documents), -1)
        keys, wanted = (
            one.astype(np.int64) << 32 | other
            for one, other in ((self.document, self.concept), (documents, concepts))
        )
        rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return np.where(keys[rows] == wanted, rows, -1)


@dataclass(frozen=True)
class Mentions:
    """Places where a term stands as a whole phrase. `use` is a row of `Uses`."""

    use: Values
    start: Values
    end: Values


def introductions(
    uses: Uses,
    mentions: Mentions,
    citations: csr_array,
    *,
    years: Values,
    texts: Sequence[str],
    is_name: Values,
    eligible: Values,
) -> tuple[Values, Values, Values]:
    """For each concept that has an introducer: that paper, the concept, and a weight in (0, 1].

    `years`, `texts` and `citations` go by document, `is_name` by concept, and `eligible` by use.
    """
    timeline = Timeline.of(uses.concept, years[uses.document])
    concept, year = timeline.subjects_and_years()
    cell = timeline.place_of(uses.concept, years[uses.document])
    earlier, rivals = timeline.count(concept, last=year - 1), timeline.count(concept, year, year)
    later, soon = timeline.count(concept, year) - 1, timeline.count(concept, year, year + UPTAKE_YEARS) - 1
    steady = (later < 10) | (timeline.steadiness(concept, year, UNDATED) >= _STEADY)
    just_before = timeline.count(concept, np.maximum(year - 3, 0), year - 1)
    is_early = (earlier <= _MOST_EARLIER) & (earlier * _LATER_USES_PER_EARLIER <= soon)
    is_early &= just_before <= _MOST_PREPRINT_USES

    # A paper that coins a common noun puts it in its title.
    wanted = eligible & (is_early & (soon > 0))[cell] & (uses.in_title | is_name[uses.concept])
    cues = _cues(uses, mentions, wanted, texts, is_name)
    named = (cues > 0) & ((earlier == 0)[cell] | (cues >= Cue.TITLE)) & steady[cell]
    named &= (uses.in_title | (rivals <= _MOST_RIVALS)[cell]) & (
        (rivals <= _CROWD)[cell] | (cues > Cue.TITLE)
    )
    # The earliest naming counts, unless the term took off only with a later one.
    rows, most = np.flatnonzero(named), np.zeros(len(is_name), np.int64)
    np.maximum.at(most, uses.concept[rows], soon[cell[rows]])
    rows = rows[soon[cell[rows]] * 5 >= most[uses.concept[rows]]]
    rows = rows[np.lexsort((-cues[rows], year[cell[rows]]))]
    weights = (
        np.where(cues[rows] >= Cue.TITLE, NAMED + 0.15, NAMED) + 0.15 * (later / (later + 10))[cell[rows]]
    )
    namings = (uses.document[rows], uses.concept[rows], weights)

    found = [
        np.concatenate(both)
        for both in zip(namings, _credits(uses, citations, timeline, years, eligible), strict=True)
    ]
    first = np.unique(found[1], return_index=True)[1]
    return found[0][first], found[1][first], found[2][first].round(3)


def _cues(uses: Uses, mentions: Mentions, wanted: Values, texts: Sequence[str], is_name: Values) -> Values:
    """For each use, the union of its mentions' cues."""
    chosen = wanted[mentions.use] & (mentions.start < _OPENING_CHARACTERS)
    rows = mentions.use[chosen]
    places = (uses.document[rows], mentions.start[chosen], mentions.end[chosen], is_name[uses.concept[rows]])
    found = [
        naming_cue(texts[document], start, end, is_name=name)
        for document, start, end, name in zip(*(column.tolist() for column in places), strict=True)
    ]
    cues = np.zeros(len(uses.document), np.int8)
    np.bitwise_or.at(cues, rows, np.array(found, np.int8))
    return cues


def _credits(
    uses: Uses, citations: csr_array, timeline: Timeline, years: Values, eligible: Values
) -> tuple[Values, Values, Values]:
    """The papers that a term's users cite for it, the likeliest first. One may be from just before the term."""
    shape = (len(years), uses.concept.max(initial=0) + 1)
    users = csr_array((np.ones(len(uses.document), np.float32), (uses.document, uses.concept)), shape=shape)
    both = (citations.T.tocsr() @ users).tocoo()
    paper, concept, citing = (
        column[both.data >= _CITING_USERS] for column in (both.row, both.col, both.data)
    )
    cites, year = (np.diff(citations.indptr) > 0)[uses.document], years[paper].astype(np.int64)
    could_cite = Timeline.of(uses.concept[cites], years[uses.document[cites]]).count(concept, year + 1)
    share, of_its_own = citing / np.maximum(could_cite, citing), citing / citations.sum(axis=0)[paper]
    earlier, later = timeline.count(concept, last=year - 1), timeline.count(concept, year)
    use = uses.find(paper, concept)
    # Of one that lacks the term, twice as much is asked.
    doubt = np.where(use >= 0, 1, 2)
    kept = np.where(use >= 0, eligible[use], timeline.count(concept, year, year + 2) >= _CITING_USERS)
    kept &= (
        (citing >= _CITING_USERS * doubt)
        & (share >= _CITING_SHARE * np.sqrt(doubt))
        & (of_its_own >= _SHARE_OF_CITATIONS * doubt)
    )
    kept &= (earlier <= _STRAY_USES) & (earlier * 2 * _LATER_USES_PER_EARLIER <= later)
    merit = share * np.sqrt(of_its_own) / (1 + earlier) / doubt**2
    rows = np.flatnonzero(kept)[np.argsort(-merit[kept], kind="stable")]
    return paper[rows], concept[rows], (0.3 + 0.39 * share / doubt)[rows]
