"""How much of some papers' text uses each concept, allowing for the papers that have only a title."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from conceptatlas.ask import indexes
from conceptatlas.ask.browse.records import Named
from conceptatlas.ask.overview.results import Period
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.timeline import UNDATED, last_year
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import spans

# As much as one mention in a long abstract. Less is a passing word of a full text.
USED = 0.05
# A volume is given to a concept if it has so many of its papers, and so many times its fair part of that year's.
CLUSTER, CROWDING = 3, 5


@dataclass(frozen=True)
class Tally:
    """For each concept, how many of some papers use it: at all, and in the title."""

    papers: int
    bare: int
    uses: Values
    titles: Values
    # The titles of those that have no other text.
    bare_titles: Values

    def exposure(self, title_rate: Values) -> Values:
        """How many papers could have shown a use: a bare title counts as often as a use stands in the title."""
        return np.asarray(self.papers - self.bare * (1 - title_rate))

    def shares(self, title_rate: Values) -> Values:
        return np.asarray(np.minimum(self.uses / np.maximum(self.exposure(title_rate), 1e-9), 1))


def title_rate(*tallies: Tally) -> Values:
    """Of the uses in papers with more than a title, the part that the title shows."""
    titled = sum(each.titles - each.bare_titles for each in tallies)
    return np.asarray((titled + 1) / (sum(each.uses - each.bare_titles for each in tallies) + 1))


class Usage:
    """The dated research papers up to a year, in the language of most."""

    def __init__(self, snapshot: Snapshot, until: int | None) -> None:
        self.corpus = snapshot.corpus
        self.papers = papers = snapshot.load(indexes.papers)
        self.is_bare = self.corpus.array("documents", "length") == 0
        dated = papers.visible(min(last_year(until), UNDATED - 1))
        # Otherwise a conference in another language would make all its words rise.
        language = np.bincount(papers.languages[dated], minlength=1).argmax()
        self.counted = dated & np.isin(papers.languages, (0, int(language)))
        self.rows = np.flatnonzero(self.counted)

    def users(self, concept: int) -> Values:
        rows, about = self.papers.by_concept.of(concept)
        return np.asarray(rows[(about >= USED) & self.counted[rows]])

    def within(self, rows: Values, period: Period) -> Values:
        years = self.papers.years[rows]
        return np.asarray(rows[(years >= period.first) & (years <= period.last)])

    def period(self, rows: Values, first: int, last: int) -> Period:
        return Period(int(first), int(last), len(self.within(rows, Period(first, last, 0))))

    def tally(self, rows: Values) -> Tally:
        terms, size = self.papers.by_document, len(self.papers.by_concept)
        places, paper = spans(terms.starts, rows)
        concept, about = terms.members[places], terms.weights[places]
        kinds = about >= USED, about > IN_TITLE, (about > IN_TITLE) & self.is_bare[rows][paper]
        counts = (np.bincount(concept[kind], minlength=size) for kind in kinds)
        return Tally(len(rows), int(self.is_bare[rows].sum()), *counts)

    def spread(self, groups: Iterable[Values], rows: Values) -> Values:
        """For each group of the papers in `rows`, the part that is outside the volumes given to it."""
        volumes, years, parts = self.papers.volumes, self.papers.years, []
        sizes, by_year = np.bincount(volumes[rows]), np.bincount(years[rows])
        for group in groups:
            volume, first, count = np.unique(volumes[group], return_index=True, return_counts=True)
            year = years[group[first]]
            fair = sizes[volume] * np.bincount(years[group])[year] / by_year[year]
            is_given = (volume > 0) & (count >= CLUSTER) & (count > CROWDING * fair)
            parts.append(1 - count[is_given].sum() / max(len(group), 1))
        return np.array(parts)

    def named(self, concept: int) -> Named:
        return Named(self.text("id", concept), self.text("name", concept))

    def words(self, concept: int) -> set[str]:
        return set(self.text("id", concept).split("-"))

    def text(self, column: str, concept: int) -> str:
        return str(self.corpus.column("concepts", column)[int(concept)].as_py() or "")
