"""Which paper should teach a prerequisite to someone who has not yet met the subject."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

import numpy as np

from conceptatlas.ask.reading_lists.lessons import WEIGHTS, lessons_on
from conceptatlas.ask.reading_lists.library import Library, Values
from conceptatlas.ask.reading_lists.selection import Pick
from conceptatlas.ask.reading_lists.subject import Subject
from conceptatlas.ask.reading_lists.syllabus import Syllabus
from conceptatlas_ml.reading.aboutness import IN_TITLE
from conceptatlas_ml.reading.timeline import UNDATED
from conceptatlas_ml.reading.title_wording import stems
from conceptatlas_ml.reading.within_subject import closeness
from conceptatlas_ml.retrieval.postings import best, spans

# Under this chance, a paper is used only if the list has nothing better.
FAIR = 0.55
_OF_AN_ORIGIN = 0.95
# These are added to a lesson's log odds.
_USES_THE_SUBJECT = -1.5
_NEWER_THAN_THE_SUBJECT = -1.5
_CITED_BY_THE_SUBJECT = 1.5
_SAME_TOPICS = 1.0
# The log odds of the subject's best landmark as a bridge, and what the nth best has less, times log n.
_BEST_BRIDGE, _PER_RANK = 1.3, 0.3
_CORE_PAPERS = 200
_CLOSE = 0.7
# A smaller subject needs its landmarks in its own step.
_PAPERS_TO_SPARE = 30


@dataclass(frozen=True)
class Offer:
    pick: Pick
    # That a lecturer would hand the paper to a newcomer to the concept.
    chance: float


def _chance(log_odds: float) -> float:
    return float(1 / (1 + np.exp(-log_odds)))


class Teacher:
    """Offers a concept's introducer, a lesson on it, or else a bridge: a landmark of the subject that uses it."""

    def __init__(self, library: Library, syllabus: Syllabus, subject: Subject) -> None:
        self._library, self._syllabus, self._subject = library, syllabus, subject
        self._evidence = evidence = syllabus.evidence
        concept = subject.concept
        self._origin_of = cache(partial(library.introducer, evidence=evidence))
        self._on_subject = np.zeros(len(library)) if concept is None else library.about(concept)
        self._origin = subject.paper if concept is None else self._origin_of(concept)
        self._allowed = syllabus.allowed
        if self._origin is not None:
            self._allowed = self._allowed & ~library.successors(self._origin, evidence)
        self._scores: dict[int, tuple[Values, Values, Values]] = {}

    def offer(self, concept: int, others: Sequence[int] = ()) -> Offer | None:
        """The best paper that the list does not yet hold. `others` are the concepts that may yet get a step."""
        if (origin := self._syllabus.free_origin(concept)) is not None:
            return Offer(Pick(origin, "origin"), _OF_AN_ORIGIN)
        if concept not in self._scores:
            self._scores[concept] = self._candidates(concept)
        rows, log_odds, is_bridge = self._scores[concept]
        name = self._library.text("concepts", "name", concept)
        free = np.where(self._is_reserved(rows, concept, others), -np.inf, log_odds)
        if (row := self._syllabus.selection.best(rows, free, name)) is None:
            return None
        place = np.flatnonzero(rows == row)[0]
        return Offer(Pick(row, "bridge" if is_bridge[place] else "lesson"), _chance(log_odds[place]))

    def accept(self, offer: Offer) -> Pick:
        return self._syllabus.selection.add(offer.pick.row, offer.pick.purpose)

    def teach(self, concept: int, count: int) -> list[Pick]:
        picks: list[Pick] = []
        while len(picks) < count and (offer := self.offer(concept)):
            picks.append(self.accept(offer))
        return picks

    def is_taught(self, concept: int) -> bool:
        """Whether any paper teaches it, even one that this list cannot use."""
        log_odds = lessons_on(self._library, concept, self._evidence.until).log_odds
        return self._origin_of(concept) is not None or _chance(log_odds.max(initial=-99)) >= FAIR

    def _is_reserved(self, rows: Values, concept: int, others: Sequence[int]) -> Values:
        """Marks the papers that introduced another concept, or have that in their title and not this one."""
        postings = self._library.by_document
        places, paper = spans(postings.starts, rows)
        titled = np.where(postings.weights[places] > IN_TITLE, postings.members[places], -1)
        has_own, has_other = (
            np.bincount(paper, np.isin(titled, each), len(rows)) > 0 for each in (concept, others)
        )
        origins = [row for row in map(self._origin_of, others) if row is not None]
        return np.asarray(np.isin(rows, origins) | has_other & ~has_own)

    def _candidates(self, concept: int) -> tuple[Values, Values, Values]:
        lessons = lessons_on(self._library, concept, self._evidence.until)
        kept = self._allowed[lessons.rows] & (self._on_subject[lessons.rows] <= IN_TITLE)
        # A paper that is close to the subject and only uses the concept belongs in the subject's own step.
        titled = self._library.titled(concept)
        kept &= (self._subject.relevance[lessons.rows] < _CLOSE) | np.isin(lessons.rows, titled)
        rows = lessons.rows[kept]
        # Papers that this list may not use are no rivals.
        fewer = np.log((self._allowed[titled].sum() + 1) / (self._evidence.visible[titled].sum() + 1))
        own_odds = lessons.log_odds[kept] + WEIGHTS["rivals"] * fewer + self._fit(rows)
        bridges, their_odds = self._bridges(concept)
        is_other = ~np.isin(bridges, rows)
        log_odds = np.concatenate([own_odds, their_odds[is_other]])
        return np.concatenate([rows, bridges[is_other]]), log_odds, np.arange(len(log_odds)) >= len(rows)

    def _fit(self, rows: Values) -> Values:
        """What speaks for or against each lesson in this list."""
        library, core = self._library, self._core
        near = closeness(rows, core, self._subject.relevance[core], library.topics)
        fit = _SAME_TOPICS * (near - 0.3) + _USES_THE_SUBJECT * (self._on_subject[rows] > 0)
        if self._origin is not None:
            year = library.years[self._origin]
            is_cited = np.isin(rows, library.cited[library.citing == self._origin])
            may_be_newer = (library.years[rows] == year) & (year != UNDATED)
            fit += np.where(is_cited, _CITED_BY_THE_SUBJECT, _NEWER_THAN_THE_SUBJECT * may_be_newer)
        elif len(years := library.years[core][library.years[core] != UNDATED]):
            is_newer = (library.years[rows] > np.quantile(years, 0.6)) & (library.years[rows] != UNDATED)
            fit += _NEWER_THAN_THE_SUBJECT * is_newer
        return np.asarray(fit)

    def _bridges(self, concept: int) -> tuple[Values, Values]:
        library, subject = self._library, self._subject
        # Every paper on neural machine translation has "machine translation" in its title.
        is_part = not stems(library.text("concepts", "name", concept)).isdisjoint(stems(subject.name))
        if is_part or subject.paper is not None or len(self._core) < _PAPERS_TO_SPARE:
            return np.zeros(0, int), np.zeros(0)
        rows = self._syllabus.landmarks(subject)
        ranks = np.flatnonzero(
            (library.about(concept)[rows] > IN_TITLE)
            & (subject.relevance[rows] > IN_TITLE)
            & self._allowed[rows]
            # Only its year or its citations can show that a paper is a landmark.
            & ((library.years[rows] != UNDATED) | (self._evidence.cited_here[rows] > 0))
        )
        return rows[ranks], _BEST_BRIDGE - _PER_RANK * np.log1p(ranks)

    @cached_property
    def _core(self) -> Values:
        relevance = self._subject.relevance * self._evidence.visible
        return best(relevance * (relevance > 0.5 * relevance.max(initial=0)), _CORE_PAPERS)
