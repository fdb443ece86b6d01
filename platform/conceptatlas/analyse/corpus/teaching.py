"""What the lessons, surveys and tutorials teach, from their headings and their mentions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas.store.corpus import Corpus
from conceptatlas.store.names import Names
from conceptatlas_ml.papers.introductions import Uses
from conceptatlas_ml.papers.role_names import OVERVIEWS, Role
from conceptatlas_ml.papers.roles import without_announcement
from conceptatlas_ml.papers.teaching import heading_share, lesson_weights, overview_weights, the_few
from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.retrieval.terms import query_words

Values = NDArray[Any]


def teaches(corpus: Corpus, uses: Uses, counts: Values, whole: Values, roles: Values) -> Values:
    """For each use, a weight in (0, 1] if the concept can be learned from its document, and else 0."""
    is_lesson, title = roles == Role.LESSON, _title_shares(corpus, uses, roles)
    subheading = _subheading_shares(corpus, uses, np.flatnonzero(is_lesson))
    weights = overview_weights(title, counts, whole, corpus.array("documents", "length")[uses.document] > 0)

    rows = np.flatnonzero(is_lesson[uses.document])
    books = corpus.column("documents", "book").dictionary_encode().indices.to_numpy()[uses.document[rows]]
    term = np.unique(books.astype(np.int64) << 32 | uses.concept[rows], return_inverse=True)[1]
    position = corpus.array("documents", "position")[uses.document[rows]]
    termhood = corpus.array("concepts", "termhood")[uses.concept[rows]]
    weights[rows] = lesson_weights(
        title[rows], subheading[rows], counts[rows], whole[rows], term, position, termhood
    )
    return the_few(uses.document, weights)


def _title_shares(corpus: Corpus, uses: Uses, roles: Values) -> Values:
    columns = [corpus.array("mentions", name) for name in ("document", "concept", "start", "end")]
    teaching = np.isin(roles, (Role.LESSON, *OVERVIEWS))
    rows = np.flatnonzero(teaching[columns[0]] & (corpus.array("mentions", "sentence") == 0))
    document, concept, start, end = (column[rows] for column in columns)
    use, is_term = uses.find(document, concept), corpus.array("concepts", "termhood")[concept] >= IS_TERM
    shares = np.zeros(len(uses.document))
    for place in np.flatnonzero(use >= 0).tolist():
        beside = slice(*np.searchsorted(document, [document[place], document[place] + 1]))
        terms = [
            (start[each], end[each])
            for each in range(beside.start, beside.stop)
            if is_term[each] and concept[each] != concept[place]
        ]
        title, is_lesson = (
            corpus.column("documents", "title")[document[place]].as_py(),
            roles[document[place]] == Role.LESSON,
        )
        share = heading_share(
            title if is_lesson else without_announcement(title), (start[place], end[place]), terms, is_lesson
        )
        shares[use[place]] = max(shares[use[place]], share)
    return shares


def _subheading_shares(corpus: Corpus, uses: Uses, lessons: Values) -> Values:
    names, shares = Names(corpus), np.zeros(len(uses.document))
    for lesson in lessons.tolist():
        first, stop = np.searchsorted(uses.document, [lesson, lesson + 1])
        for heading in corpus.column("documents", "keywords")[lesson].as_py() or []:
            whole = names.find_concept(heading)
            for concept in names.in_text(heading) if whole is None else [whole]:
                own = len(query_words(corpus.column("concepts", "id")[concept].as_py()))
                share = 1 if whole is not None else min(own / (len(query_words(heading)) or 1), 0.75)
                at = first + np.flatnonzero(uses.concept[first:stop] == concept)
                shares[at] = np.maximum(shares[at], share)
    return shares
