"""The chance that a paper would teach a concept to a newcomer, whatever list it is for."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from conceptatlas.ask.reading_lists.candidates import Candidates, Weights, candidates_for
from conceptatlas.ask.reading_lists.library import Library, Values, library_of
from conceptatlas.ask.reading_lists.relevance import to_term
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.reading.aboutness import IN_TITLE
from conceptatlas_ml.reading.role_names import OVERVIEWS
from conceptatlas_ml.reading.title_wording import title_wording
from conceptatlas_ml.retrieval.postings import spans

# Log odds, rounded from `python -m benchmarks.quality.lessons`. docs/methods/reading-lists.md defines the signals.
WEIGHTS: Weights = {
    "constant": 5.2,
    "relevance": 1.0,
    "importance": 0.45,
    "named": 0.8,
    "cited_within": 0.75,
    "following": 0.5,
    "earliness": 0.2,
    "expertise": 0.2,
    "focus": 0.9,
    "level": -1.3,
    "kind": 0.4,
    "overview": 1.8,
    "means": -1.15,
    "applied": -0.4,
    "side_words": -0.95,
    "odd_word": -0.25,
    "other_subject": -0.25,
    "rivals": -0.55,
    "titled": 0.55,
    "corpus": -0.4,
}
_SHORTLIST = 150
_SIEVE: Weights = {"relevance": 3, "importance": 0.6, "earliness": 0.8, "focus": 1}
# One passing mention teaches nothing. Where many titles hold the term, a lesson is among them.
_LEAST_ABOUT = 0.17
_MANY_TITLES = 150
# A title that is no more than the term is seldom the better for it. Book reviews look like that.
_MOST_ABOUT = 0.85
_OLD = 30
_SAMPLED_USERS = 2000
_FITTED_SIZES = (200, 100_000)


@dataclass(frozen=True)
class Lessons:
    rows: Values
    log_odds: Values


class _Shelf:
    """Many subjects share their prerequisites, so a concept's lessons are kept."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._library = library_of(snapshot)
        self.lessons = lru_cache(maxsize=2000)(self._lessons)

    def _lessons(self, concept: int, until: int | None) -> Lessons:
        candidates = lesson_candidates(self._library, concept, until)
        kept = ~_is_no_lesson(self._library, concept, until, candidates)
        return Lessons(candidates.rows[kept], candidates.weighted(WEIGHTS)[kept])


def lessons_on(library: Library, concept: int, until: int | None) -> Lessons:
    return library.snapshot.load(_Shelf).lessons(concept, until)


def lesson_candidates(library: Library, concept: int, until: int | None) -> Candidates:
    """With a signal for each of `WEIGHTS`."""
    evidence = library.evidence(until)
    relevance = np.minimum(_with_rewordings(library, concept), _MOST_ABOUT) * library.recommendable(until)
    least = IN_TITLE if np.count_nonzero(relevance > IN_TITLE) >= _MANY_TITLES else _LEAST_ABOUT
    candidates = candidates_for(library, evidence, relevance * (relevance >= least), _SHORTLIST, _SIEVE)
    rows, titles = candidates.rows, library.titles_with[concept] + 1
    of_the_concept = {
        "constant": 1,
        "corpus": np.log(np.clip(len(library), *_FITTED_SIZES)),
        "rivals": np.log(titles),
        "titled": np.log(titles / (len(library.by_concept.of(concept)[0]) + 1)),
    }
    signals = {
        **candidates.signals,
        **title_wording(library.titles(rows), library.text("concepts", "name", concept)),
        **{name: np.full(len(rows), value) for name, value in of_the_concept.items()},
        "named": np.log1p(evidence.named[rows]),
        "overview": np.isin(library.roles[rows], OVERVIEWS) & (relevance[rows] > IN_TITLE),
        "other_subject": _other_subjects(library, concept, rows),
    }
    return Candidates(rows, signals)


def _is_no_lesson(library: Library, concept: int, until: int | None, candidates: Candidates) -> Values:
    """Two kinds of paper that are too rare for a fit to learn, and that it would rank first."""
    rows, signals, claims = candidates.rows, candidates.signals, library.claims
    evidence = library.evidence(until)
    # "BLEU: a method for evaluation of machine translation" teaches BLEU.
    has_own_term = np.isin(
        rows, claims.document[(evidence.uptake.introduced > 0) & (claims.concept != concept)]
    )
    # A bare title of little more than the term, which nobody cites, is mostly a book review or opens a panel.
    is_scrap = signals["bare"] & (library.by_document.sizes(rows) <= 3) & (evidence.cited_here[rows] == 0)
    return np.asarray(
        has_own_term & signals["means"] | is_scrap & (library.years[rows] < evidence.now - _OLD)
    )


def _with_rewordings(library: Library, concept: int) -> Values:
    """The classic on an idea often came before its name: "word representation" before "word embedding"."""
    relevance = to_term(library, concept)
    modifier = library.text("concepts", "id", concept).rpartition("-")[0]
    for other, similarity in library.similar_concepts(concept).items():
        if (
            modifier
            and similarity >= 0.55
            and library.text("concepts", "id", other).rpartition("-")[0] == modifier
        ):
            relevance = np.maximum(relevance, 0.95 * library.about(other))
    return relevance


def _other_subjects(library: Library, concept: int, rows: Values) -> Values:
    """For each title, the log of the size of the largest subject in it that is no kin to the concept."""
    postings, users = library.by_document, library.by_concept.of(concept)[0]
    step = len(users) // _SAMPLED_USERS + 1
    shared = step * np.bincount(
        postings.members[spans(postings.starts, users[::step])[0]], minlength=len(library.by_concept)
    )
    places, paper = spans(postings.starts, rows)
    titled = postings.weights[places] > IN_TITLE
    others, paper = postings.members[places[titled]], paper[titled]
    uses, titles = library.by_concept.sizes(others), library.titles_with[others]
    is_other = (shared[others] < 0.5 * np.minimum(uses, len(users))) & (titles > 0.4 * uses)
    sizes = np.zeros(len(rows))
    np.maximum.at(sizes, paper, is_other * np.log(np.maximum(titles / (4 + len(library) / 2000), 1)))
    return sizes
