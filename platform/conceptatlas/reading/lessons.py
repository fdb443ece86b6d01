"""How well each paper would teach a prerequisite to someone who has not yet met the subject."""

import re

import numpy as np

from conceptatlas.reading.candidates import Weights, candidates_for
from conceptatlas.reading.library import Evidence, Library, Values
from conceptatlas.reading.relevance import with_kindred
from conceptatlas.reading.subject import Subject
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.role_names import Role

_WEIGHTS: Weights = {"relevance": 4, "importance": 0.7, "following": 0.7, "focus": 1.5, "level": -0.5}
_SHORTLIST = 100
_USES_THE_SUBJECT = -2.5
_NEWER_THAN_THE_SUBJECT = -2.0
_CITED_BY_THE_SUBJECT = 2.0
# "Tagging with neural networks" applies the idea, and a data set only serves it.
_ONLY_A_MEANS = -1.5
_MEANS = r"\b(?:using|via|with|by|from|through|as)\b[^:]*"


def lesson_scores(
    library: Library, evidence: Evidence, concept: int, subject: Subject, allowed: Values
) -> tuple[Values, Values]:
    """The candidates' rows, and their scores."""
    on_subject = np.zeros(len(library)) if subject.concept is None else library.about(subject.concept)
    relevance = with_kindred(library, concept, allowed & (on_subject <= IN_TITLE))
    candidates = candidates_for(library, evidence, relevance, _SHORTLIST)
    rows = candidates.rows
    scores = candidates.scores(_WEIGHTS) + _USES_THE_SUBJECT * (on_subject[rows] > 0)

    # The end of the name is left off, since the title may inflect it.
    name = library.text("concepts", "name", concept)
    as_means = re.compile(_MEANS + re.escape(name[: max(len(name) - 2, 3)]), re.IGNORECASE)
    applies = np.array([bool(as_means.search(library.text("documents", "title", row))) for row in rows], bool)
    scores += _ONLY_A_MEANS * (applies | np.isin(library.roles[rows], (Role.RESOURCE, Role.SYSTEM)))

    origin = subject.paper if subject.concept is None else library.introducer(subject.concept, evidence)
    if origin is not None:
        cited = [row for citing, row in library.citations_among([origin, *rows.tolist()]) if citing == origin]
        scores += _CITED_BY_THE_SUBJECT * np.isin(rows, cited)
        scores += _NEWER_THAN_THE_SUBJECT * (library.years[rows] > library.years[origin])
    elif len(titled := np.flatnonzero((on_subject > IN_TITLE) & evidence.visible)):
        scores += _NEWER_THAN_THE_SUBJECT * (library.years[rows] > np.median(library.years[titled]))
    return rows, scores
