"""How much of some papers' text uses each concept, allowing for the papers that have only a title."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from conceptatlas.ask import facts, indexes
from conceptatlas.ask.browse.records import Named
from conceptatlas.ask.overview.results import Period
from conceptatlas.store.parquet import as_numpy
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.timeline import UNDATED, last_year
from conceptatlas_ml.phrases.ids import IS_TERM, words_of_id
from conceptatlas_ml.reading.standing import Values

# As much as one mention in a long abstract. Less is a passing word of a full text.
USED = 0.05
# A volume is given to a concept if it has so many of its papers, and so many times its fair part of that year's.
CLUSTER, CROWDING = 3, 5
# An author of this part of a concept's papers, and of a cluster at least, stands for its own team.
TEAM = 0.2
LARGE_VENUE = 200
# A subject is on the maps of this part of the papers that use it. Below `IS_SUBJECT`, a concept is mere wording.
MAPPED, IS_SUBJECT = 0.4, 0.2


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
        self.snapshot, self.corpus = snapshot, snapshot.corpus
        self.papers = papers = snapshot.load(indexes.papers)
        self.is_bare = self.corpus.array("documents", "length") == 0
        dated = papers.visible(min(last_year(until), UNDATED - 1))
        # Otherwise a conference in another language would make all its words rise.
        language = np.bincount(papers.languages[dated], minlength=1).argmax()
        self.counted = dated & np.isin(papers.languages, (0, int(language)))
        self.rows = np.flatnonzero(self.counted)
        # Venues too small to compare with themselves count as one.
        sizes = np.bincount(papers.venues, self.counted)
        self.venues = np.where(sizes[papers.venues] >= LARGE_VENUE, papers.venues, 0)

    @cached_property
    def subjecthood(self) -> Values:
        """How far each concept is a subject. A part of longer names, or a plain word, is seldom on a map.

        What is no task, method, data or metric has more to prove.
        """
        listed, termhood, maps, uses = (
            self.corpus.array("concepts", name) for name in ("listed", "termhood", "documents", "uses")
        )
        has_kind = as_numpy(pc.not_equal(self.corpus.column("concepts", "kind"), "other").fill_null(False))
        on_maps = np.minimum(maps / np.maximum(uses, 1) / MAPPED, 1)
        degree = termhood * np.where(has_kind, on_maps, 0.7 * on_maps**2)
        return np.asarray(degree * (listed & (termhood >= IS_TERM) & (degree >= IS_SUBJECT)))

    def among(self, some: Values, rows: Values) -> Values:
        """Both are in rising order."""
        return np.asarray(some[np.searchsorted(rows, some) < np.searchsorted(rows, some, "right")])

    def by_venue(self, rows: Values) -> tuple[Values, Values]:
        size = self.venues.max(initial=0) + 1
        return np.bincount(self.venues[rows], minlength=size), np.bincount(
            self.venues[rows], self.is_bare[rows], size
        )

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
        paper, concept, about = terms.entries(rows)
        kinds = about >= USED, about > IN_TITLE, (about > IN_TITLE) & self.is_bare[rows][paper]
        counts = (np.bincount(concept[kind], minlength=size) for kind in kinds)
        return Tally(len(rows), int(self.is_bare[rows].sum()), *counts)

    def spread(self, groups: Iterable[Values], rows: Values) -> Values:
        """For each group of the papers in `rows`, the part that is outside its own volumes and its own team."""
        volumes, years, parts = self.papers.volumes, self.papers.years, []
        sizes, by_year = np.bincount(volumes[rows]), np.bincount(years[rows])
        for group in groups:
            volume, first, place, count = np.unique(
                volumes[group], return_index=True, return_inverse=True, return_counts=True
            )
            year = years[group[first]]
            fair = sizes[volume] * np.bincount(years[group])[year] / by_year[year]
            is_given = (volume > 0) & (count >= CLUSTER) & (count > CROWDING * fair)
            paper, authors, _ = self.papers.authors.entries(group)
            _, author, written = np.unique(authors, return_inverse=True, return_counts=True)
            is_apart = ~is_given[place]
            is_apart[paper[written[author] >= max(CLUSTER, TEAM * len(group))]] = False
            parts.append(is_apart.sum() / max(len(group), 1))
        return np.array(parts)

    def named(self, concepts: Sequence[int]) -> list[Named]:
        return [Named(*each) for each in facts.named_rows(self.snapshot, "concept", concepts)]

    def words(self, concept: int) -> set[str]:
        return set(words_of_id(self._text("id", concept)).split())

    def kind(self, concept: int) -> str:
        return self._text("kind", concept)

    def _text(self, column: str, concept: int) -> str:
        return str(self.corpus.column("concepts", column)[int(concept)].as_py() or "")
