"""One name's senses. GLUE the benchmark is not glue, and the BART of 2008 is not that of 2020.

The commonest sense keeps the name's id. Acronyms that papers define are told apart in `acronyms`.
"""

from collections.abc import Mapping

import numpy as np

from conceptatlas_ml.phrases.background import Values
from conceptatlas_ml.phrases.ids import IS_TERM, OTHER_SENSE, concept_id
from conceptatlas_ml.phrases.meanings import shipped_meanings
from conceptatlas_ml.phrases.naming import best_spelling, is_acronym
from conceptatlas_ml.phrases.survey import Survey
from conceptatlas_ml.phrases.tokens import Indices, Mask

_OTHER_SENSE_ID = f"-{concept_id(OTHER_SENSE)}"
_LEAST_PAPERS = 25
# A term has taken off if it is then this many times as common, and few of its papers came before.
_RISE, _MOST_EARLY = 8, 0.15
# Its uses in passing hide most of such a rise.
_RISE_OF_AN_EVERYDAY_WORD = 3
_COMPANIONS, _LEAST_LIFT, _MOST_WITH_COMPANY = 30, 3, 0.2
# In years.
_PAUSE_OF_A_NAME, _PAUSE = 2, 6


def name_of(concept: str, spellings: Mapping[str, int]) -> str:
    """For a concept that the lexicon lacks."""
    return best_spelling(spellings) + OTHER_SENSE * concept.endswith(_OTHER_SENSE_ID)


def _is_ordinary(survey: Survey) -> Mask:
    """Whether the letters spell a word. A coinage, such as LSTM, seldom means two things."""
    meanings = shipped_meanings()
    return np.asarray(survey.is_word & (meanings.tables["is_ordinary"][meanings.rows(survey.keys), 0] > 0))


def clashes_with_a_word(survey: Survey, termhood: Values) -> Mask:
    """The terms that only their capitals tell from an ordinary word."""
    clashes: Mask = _is_ordinary(survey) & (termhood >= IS_TERM)
    names = [survey.names[row] for row in np.flatnonzero(clashes).tolist()]
    clashes[clashes] = [len(name) > 2 and is_acronym(name) for name in names]
    return clashes


def first_years(survey: Survey, termhood: Values, is_everyday: Mask) -> Indices:
    """For a word that took off in a new sense, the year before which it meant something else; and else 0.

    Its earlier papers must lack the company that it has kept since. Proper nouns keep their meaning.
    """
    company, documents = survey.company, survey.counts["documents"]
    since, is_dated = np.zeros(len(documents), np.int64), ~np.isnan(company.years)
    may_change = clashes_with_a_word(survey, termhood) | (
        _is_ordinary(survey) & (termhood >= IS_TERM) & ~survey.is_name
    )
    suspects = np.flatnonzero(may_change & (documents >= _LEAST_PAPERS))
    years, year_of = np.unique(company.years[is_dated], return_inverse=True)
    if len(years) < 2:
        return since
    papers = company.papers[is_dated]
    # By phrases and not by papers, since older records often have only a title.
    volume = np.cumsum(np.bincount(year_of, np.diff(papers.indptr))) / papers.nnz
    users = papers[:, suspects].tocsc()
    in_years: dict[int, Indices] = {}
    for place, row in enumerate(suspects.tolist()):
        own = users.indices[users.indptr[place] : users.indptr[place + 1]]
        so_far = np.cumsum(np.bincount(year_of[own], minlength=len(years))) / max(len(own), 1)
        rise = _RISE_OF_AN_EVERYDAY_WORD if is_everyday[row] else _RISE
        is_quiet = (
            (so_far > 0) & (so_far <= _MOST_EARLY) & ((1 - so_far) * volume >= rise * so_far * (1 - volume))
        )
        if not is_quiet.any():
            continue
        last_quiet = int(np.flatnonzero(is_quiet)[-1])
        late = own[year_of[own] > last_quiet]
        if last_quiet not in in_years:
            in_years[last_quiet] = np.bincount(papers[year_of > last_quiet].indices, minlength=len(documents))
        met = np.bincount(papers[late].indices, minlength=len(documents))
        # Against the other papers of those years, or every word of the age would count as company.
        lift = (met + 1) / (in_years[last_quiet] * len(late) / np.count_nonzero(year_of > last_quiet) + 1)
        telling = met * np.log(lift) * (lift >= _LEAST_LIFT) * (termhood >= IS_TERM)
        telling[row] = 0
        companions = np.argsort(-telling, kind="stable")[: min(_COMPANIONS, np.count_nonzero(telling))]
        has_company, when = np.diff(papers[own][:, companions].indptr) > 0, year_of[own]
        usual = has_company[when > last_quiet].mean()
        # The new sense begins with the year from which on it has its company, at least half as often as later.
        gains = np.bincount(when, has_company - usual / 2, len(years))[::-1].cumsum()[::-1]
        is_before = when < min(gains.argmax(), last_quiet + 1)
        if is_before.any() and usual > 0 and has_company[is_before].mean() <= _MOST_WITH_COMPANY * usual:
            last, following = years[when[is_before].max()], years[when[~is_before].min()]
            # A sense that only grew has no pause before it. Uses in passing fill an everyday word's.
            pause = 0 if is_everyday[row] else _PAUSE_OF_A_NAME if survey.is_name[row] else _PAUSE
            since[row] = (last + 1) * (following - last >= pause)
    return since
