"""How well each paper would teach a prerequisite to someone who has not yet met the subject."""

import re

import numpy as np

from conceptatlas.reading.candidates import Weights, candidates_for
from conceptatlas.reading.library import Evidence, Library, Values
from conceptatlas.reading.relevance import to_term
from conceptatlas.reading.subject import Subject
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.retrieval.postings import spans

_WEIGHTS: Weights = {
    "relevance": 4.5,
    "importance": 0.9,
    "earliness": 0.4,
    "following": 0.5,
    "focus": 1,
    "recency": -2,
    "level": -0.5,
}
_SHORTLIST = 100
# One passing mention teaches nothing.
_LEAST_ABOUT = 0.17
_USES_THE_SUBJECT = -2.5
_NEWER_THAN_THE_SUBJECT = -2.0
_CITED_BY_THE_SUBJECT = 2.0
# "Tagging with neural networks" applies the idea, and a data set only serves it.
_ONLY_A_MEANS = -1.5
_OTHER_SUBJECT = -1.0
_NARROWER = -2.0
_MEANS = r"\b(?:using|via|with|by|from|through|as)\b[^:]*"


def lesson_scores(
    library: Library, evidence: Evidence, concept: int, subject: Subject, allowed: Values
) -> tuple[Values, Values]:
    """The candidates' rows, and their scores."""
    on_subject = np.zeros(len(library)) if subject.concept is None else library.about(subject.concept)
    origin = subject.paper if subject.concept is None else library.introducer(subject.concept, evidence)
    allowed = allowed & (on_subject <= IN_TITLE)
    if origin is not None:
        allowed &= ~library.successors(origin, evidence)
    relevance = _with_rewordings(library, concept, allowed)
    candidates = candidates_for(library, evidence, relevance * (relevance >= _LEAST_ABOUT), _SHORTLIST)
    rows = candidates.rows
    scores = candidates.scores(_WEIGHTS) + _USES_THE_SUBJECT * (on_subject[rows] > 0)

    scores += _OTHER_SUBJECT * _other_subjects(library, concept, rows)

    scores += _NARROWER * np.array([_is_narrower(library, concept, row) for row in rows], bool)

    # The end of the name is left off, since the title may inflect it.
    name = library.text("concepts", "name", concept)
    as_means = re.compile(_MEANS + re.escape(name[: max(len(name) - 2, 3)]), re.IGNORECASE)
    applies = np.array([bool(as_means.search(library.text("documents", "title", row))) for row in rows], bool)
    scores += _ONLY_A_MEANS * (applies | np.isin(library.roles[rows], (Role.RESOURCE, Role.SYSTEM)))

    # A paper that names something else, such as a metric or a later model, is about that.
    claims, introduced = library.claims, evidence.uptake.introduced > 0
    scores += _ONLY_A_MEANS * np.isin(rows, claims.document[introduced & (claims.concept != concept)])

    if origin is not None:
        scores += _CITED_BY_THE_SUBJECT * np.isin(rows, library.cited[library.citing == origin])
    elif len(titled := np.flatnonzero((on_subject > IN_TITLE) & evidence.visible)):
        scores += _NEWER_THAN_THE_SUBJECT * (library.years[rows] > np.median(library.years[titled]))
    return rows, scores


def _with_rewordings(library: Library, concept: int, allowed: Values) -> Values:
    """The classic on an idea often came before its name: "word representation" before "word embedding"."""
    relevance = to_term(library, concept) * allowed
    modifier = library.text("concepts", "id", concept).rpartition("-")[0]
    for other, similarity in library.similar_concepts(concept).items():
        if (
            modifier
            and similarity >= 0.55
            and library.text("concepts", "id", other).rpartition("-")[0] == modifier
        ):
            relevance = np.maximum(relevance, 0.85 * library.about(other) * allowed)
    return relevance


def _is_narrower(library: Library, concept: int, row: int) -> bool:
    """Whether the title has the term only inside a longer one, as in "masked language model".

    A name, such as "Penn Treebank", is an instance, and those teach well.
    """
    concepts, about = library.by_document.of(row)
    term = f"-{library.text('concepts', 'id', concept)}-"
    others = concepts[(about > IN_TITLE) & (concepts != concept)]
    longer = (other for other in others if term in f"-{library.text('concepts', 'id', other)}-")
    return any(not library.text("concepts", "name", other).istitle() for other in longer)


def _other_subjects(library: Library, concept: int, rows: Values) -> Values:
    """For each title, the log of the size of the largest subject in it that is no kin to the concept."""
    postings, users = library.by_document, library.by_concept.of(concept)[0]
    shared = np.bincount(
        postings.members[spans(postings.starts, users)[0]], minlength=len(library.by_concept)
    )
    places, paper = spans(postings.starts, rows)
    titled = postings.weights[places] > IN_TITLE
    others, paper = postings.members[places[titled]], paper[titled]
    uses, titles = library.by_concept.sizes(others), library.titles_with[others]
    is_other = (shared[others] < 0.5 * np.minimum(uses, len(users))) & (titles > 0.4 * uses)
    sizes = np.zeros(len(rows))
    np.maximum.at(sizes, paper, is_other * np.log(np.maximum(titles / (4 + len(library) / 2000), 1)))
    return sizes
