"""A subject's sub-themes, and how far each candidate is on each."""

import numpy as np

from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.search.kinds import of_kind
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.reading.standing import Papers, Values
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.query import Query
from conceptatlas_ml.retrieval.terms import query_words

THEMES = 80
# The themes of a larger subject are read from so many of its papers.
SAMPLE = 4000
# Under this affinity a paper only touches on a theme.
ON_IT = 0.35


def themes_of(
    library: Library, evidence: Evidence, query: Query, rows: Values, leading: Values, members: Values
) -> tuple[Values, Values]:
    """The concepts, the best first; and a column of affinities for each, with a row for each of `rows`.

    A theme is in some of the subject's titles and far from all of its papers, and is no wider field. The rows
    of the `leading` papers count among the subject's, since those that founded it may lack its name.
    """
    members = members.copy()
    members[leading] = True
    papers, kinds, own = evidence.papers, library.snapshot.load(of_kind), np.flatnonzero(members)
    _, used, about = papers.by_document.entries(own[:: len(own) // SAMPLE + 1])
    concepts, titles = np.unique(used[about > IN_TITLE], return_counts=True)
    is_term = library.snapshot.corpus.array("concepts", "termhood")[concepts] >= IS_TERM
    is_idea = kinds["task"][concepts] | kinds["method"][concepts]
    mass = titles * (titles > 1) * is_term * (0.3 + is_idea) * ~kinds["data"][concepts]
    # What the best papers are on may have been named in few titles.
    mass *= 1 + 3 * np.isin(concepts, papers.by_document.entries(leading).members)
    words = {each: query_words(library.words(each)) for each in concepts[best(mass, THEMES)]}
    every = sorted({word for own in words.values() for word in own})
    term_of = dict(zip(every, library.engine.index.words.find(every).tolist(), strict=True))
    terms = {each: {term_of[word] for word in own} for each, own in words.items()}
    named = [each for each in terms if not terms[each] <= set(query.terms.rows.tolist())]

    place_of = np.full(len(members), len(rows))
    place_of[rows] = np.arange(len(rows))
    cites = _Citing(papers, members, place_of, len(rows) + 1)
    affinity, worth = np.zeros((len(rows) + 1, len(named))), np.zeros(len(named))
    for column, (users, about) in enumerate(map(papers.by_concept.of, named)):
        within = members[users].sum()
        if within < len(users) / 10 and len(users) > len(own) / 2:
            continue
        # A word that many abstracts use and few titles, such as "encoder", says little of a paper.
        in_titles = (about[members[users]] > IN_TITLE).sum()
        telling = np.sqrt(in_titles / within)
        affinity[place_of[users], column] = np.where(about > IN_TITLE, about, 2.5 * about * telling)
        affinity[:, column] += cites.lift(users[about > 0.15])
        fitness = (1 - within / len(own)) ** 3 * (within / len(users)) ** 0.25 * telling
        affinity[:, column] = affinity[:, column].clip(max=1) * (affinity[:, column] >= ON_IT) * fitness
        worth[column] = fitness * in_titles
    order = best(worth, THEMES).tolist()
    # "Abstractive text summarization" is no theme beside "abstractive summarization".
    for place, narrower in reversed(list(enumerate(order))):
        for wider in [each for each in order[:place] if terms[named[each]] <= terms[named[narrower]]][:1]:
            affinity[:, wider] = np.maximum(affinity[:, wider], affinity[:, order.pop(place)])
    return np.array(named, int)[order], affinity[:-1, order]


class _Citing:
    """The citations from a subject's papers to its candidates. The paper that began a theme may lack its name."""

    def __init__(self, papers: Papers, members: Values, place_of: Values, places: int) -> None:
        inside = members[papers.citing]
        self._citing, self._cited = papers.citing[inside], place_of[papers.cited[inside]]
        self._votes = np.bincount(self._cited, minlength=places)
        self._voters = np.bincount(self._citing, minlength=len(members)) > 0

    def lift(self, group: Values) -> Values:
        """How much more of a group cites each than of the whole subject. It must be twice as much."""
        is_theirs = np.zeros(len(self._voters), bool)
        is_theirs[group] = True
        votes = np.bincount(self._cited[is_theirs[self._citing]], minlength=len(self._votes))
        share = votes / (self._voters[group].sum() + 3)
        usual = self._votes / (np.count_nonzero(self._voters) or 1)
        return np.asarray((share - usual) * (share > 2 * usual) * (votes > 3))
