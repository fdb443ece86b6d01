"""Finding the papers that were early with a term, and what they say of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.reading.introductions import Claims, may_be_new
from conceptatlas_ml.reading.naming_cues import Cue, naming_cue
from conceptatlas_ml.reading.timeline import Timeline

# A title after this many others with the term is no longer early.
_EARLY_TITLES = 12
# A paper says what it brings at its start.
_OPENING_CHARACTERS = 2000
_CROWD = 25


@dataclass(frozen=True)
class Uses:
    """One row for each paper and term in it, sorted by document and then by concept."""

    document: NDArray[Any]
    concept: NDArray[Any]
    in_title: NDArray[Any]

    def find(self, documents: NDArray[Any], concepts: NDArray[Any]) -> NDArray[Any]:
        """The row of each pair, or -1."""
        if not len(self.document):
            return np.full(len(documents), -1)
        keys, wanted = _pair_keys(self.document, self.concept), _pair_keys(documents, concepts)
        rows = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
        return np.where(keys[rows] == wanted, rows, -1)


@dataclass(frozen=True)
class Mentions:
    """Places where a term stands as a whole phrase. `use` is a row of `Uses`."""

    use: NDArray[Any]
    start: NDArray[Any]
    end: NDArray[Any]


def _pair_keys(documents: NDArray[Any], concepts: NDArray[Any]) -> NDArray[np.int64]:
    return np.asarray(documents.astype(np.int64) << 32 | concepts)


def find_claims(
    uses: Uses,
    mentions: Mentions,
    timeline: Timeline,
    *,
    years: NDArray[Any],
    texts: Sequence[str],
    is_name: NDArray[Any],
    eligible: NDArray[Any],
) -> Claims:
    """`years` and `texts` go by document, `is_name` by concept, and `eligible` by use."""
    rows = np.flatnonzero(eligible)
    rows = rows[np.argsort(uses.concept[rows], kind="stable")]
    document, concept, in_title = uses.document[rows], uses.concept[rows], uses.in_title[rows]
    year = years[document]
    earlier = timeline.count(concept, last=year - 1)
    later = np.bincount(uses.concept, minlength=len(is_name))[concept] - earlier - 1

    wanted = np.zeros(len(uses.document), bool)
    # A paper that coins a common noun puts it in its title.
    wanted[rows] = (later > 0) & may_be_new(earlier, later, in_title) & (in_title | is_name[concept])
    found = _cues(uses, mentions, wanted, texts, is_name)[rows]
    # When a whole field takes up a name at once, as with a new disease, one cue alone proves nothing.
    doubtful = (timeline.count(concept, year, year) > _CROWD) & (found != Cue.TITLE | Cue.TEXT)
    cue = np.where(doubtful, Cue.NONE, np.minimum(found, Cue.TITLE)).astype(np.int8)

    titles = np.zeros(len(rows), np.int32)
    titled = Timeline.of(uses.concept[uses.in_title], years[uses.document[uses.in_title]])
    titles[in_title] = titled.count(concept[in_title], last=year[in_title])
    kept = (cue > Cue.NONE) | (in_title & (titles <= _EARLY_TITLES) & (later > 0))
    columns = (document, concept, year, cue, in_title, earlier.astype(np.int32), titles)
    return Claims(*(column[kept] for column in columns))


def _cues(
    uses: Uses, mentions: Mentions, wanted: NDArray[Any], texts: Sequence[str], is_name: NDArray[Any]
) -> NDArray[np.int8]:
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


def citing_uses(
    claims: Claims, uses: Uses, citing: NDArray[Any], cited: NDArray[Any], years: NDArray[Any]
) -> Timeline:
    """For each claim, the papers that both use its term and cite its paper."""
    by_document = np.argsort(claims.document, kind="stable")
    documents = claims.document[by_document]
    first = np.searchsorted(documents, cited, "left")
    counts = np.searchsorted(documents, cited, "right") - first
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    claim, source = by_document[np.repeat(first, counts) + within], np.repeat(citing, counts)
    found = uses.find(source, claims.concept[claim]) >= 0
    return Timeline.of(claim[found], years[source[found]])
