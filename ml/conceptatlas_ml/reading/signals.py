"""A subject's candidates, and where each stands among the subject's other papers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.timeline import UNDATED
from conceptatlas_ml.reading.standing import Papers, Signals, Values
from conceptatlas_ml.retrieval.bm25 import WordIndex
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.retrieval.postings import Lists, best, scaled

# From each source: the search, the hits and their kin weighed by standing, and what they cite or take terms from.
CANDIDATES = 240


@dataclass(frozen=True)
class Match:
    """How each paper matches a query, from 0 to 1; 0 if it is no evidence."""

    search: Values
    words: Values
    # Its share of the query's words, and how far it is about the query's concepts, both weighed by rarity.
    coverage: Values
    about: Values
    # How like the best hits it is worded.
    kindred: Values
    terms: int
    is_concept: bool
    vector: Values | None = None

    @cached_property
    def close(self) -> Values:
        """Each paper's weight as one of the subject's, leaning on the best hits."""
        return np.square(np.square(self.search))

    @cached_property
    def broad(self) -> Values:
        """The same, alike for all that have the whole query."""
        return np.asarray((self.words * self.coverage / (self.coverage.max(initial=0) or 1)) ** 2)

    @cached_property
    def weights(self) -> Values:
        return np.asarray((self.close + self.broad) / 2)


def candidates(papers: Papers, standing: Signals, match: Match, visible: Values) -> tuple[Values, Signals]:
    """The rows of the candidates, in rising order, and the ranker's signals for each."""
    size, close, broad = len(visible), match.close, match.broad
    has_references = np.bincount(papers.citing, minlength=size) > 0
    kin = np.square(np.square((match.search + match.kindred) / 2))
    # The best hits may have no references, so those that do are scaled by themselves.
    voters = {
        "close": _top(close * has_references, CANDIDATES // 2),
        "broad": broad * has_references,
        "recent": _top(kin * has_references * np.exp(-2 * standing["age"]), CANDIDATES),
    }
    votes: Signals = {
        name: np.bincount(papers.cited, each[papers.citing], size) for name, each in voters.items()
    }
    named = np.bincount(papers.named, (kin + broad)[papers.named_by], size) * visible
    implied = _implied_citations(papers, kin * np.exp(-standing["age"]), visible)
    fame = np.exp(
        sum(standing[name] for name in ("authors", "venue", "title_uptake", "counted", "named")) / 2
    )
    voted = sum(scaled(each) for each in (*votes.values(), named)) * visible
    famous = [
        best(weights * fame, CANDIDATES)
        for weights in (close + broad, np.square(match.kindred) / np.exp(standing["age"] / 2))
    ]
    rows = np.unique(
        np.concatenate(
            [best(match.search, CANDIDATES), *famous, best(voted, CANDIDATES), best(implied, CANDIDATES // 4)]
        )
    )

    signals = {name: values[rows] for name, values in standing.items()}
    search, weight, years = match.search[rows], match.weights[rows], papers.years[rows]
    signals |= {
        "search": search,
        "rank": np.log1p(len(rows) - np.searchsorted(np.sort(search), search, "right")),
        "words": match.words[rows],
        "query_coverage": match.coverage[rows],
        "about": match.about[rows],
        "same_language": np.bincount(papers.languages[rows], weight)[papers.languages[rows]] / weight.sum(),
        "topics": _cosine_with_subject(papers.topics, rows, weight),
        "concepts": _cosine_with_subject(papers.by_document, rows, weight),
        "kindred": match.kindred[rows],
        "named_within": np.log1p(3 * named[rows]),
        "implied": np.log1p(100 * implied[rows]),
        "size": np.full(len(rows), np.log1p(broad.sum())),
        "terms": np.full(len(rows), np.log1p(match.terms)),
        "is_concept": np.full(len(rows), match.is_concept),
    }
    dated = np.flatnonzero((broad > 0) & (papers.years != UNDATED))
    newer, older = _newer_and_older(papers.years[dated], broad[dated], years)
    # Whether the subject is alive says how much a paper's age counts against it.
    signals["subject_age"] = np.full(len(rows), weight @ signals["age"] / weight.sum())
    signals |= {"newer": np.log1p(newer), "older": np.log1p(older), "earliness": newer / (newer + older + 1)}
    for name, vote in votes.items():
        voting = np.flatnonzero(voters[name] > 0)
        could, _ = _newer_and_older(papers.years[voting], voters[name][voting], years)
        unit = voters[name].max(initial=0) or 1
        signals[f"{name}_vote"] = np.log1p(3 * vote[rows] / unit)
        signals[f"{name}_voters"] = np.log1p(could / unit)
        signals[f"{name}_rate"] = np.sqrt(vote[rows] / (could + 3 * unit))
        signals[f"{name}_share"] = np.sqrt(vote[rows] / (np.expm1(signals["cited"]) + 3))
    times_cited = np.expm1(standing["cited"]) + 3
    # A paper that cites what the subject cites is on the subject.
    typical = votes["close"] / times_cited
    coupling = np.bincount(papers.citing, typical[papers.cited], size)[rows]
    signals["coupling"] = np.sqrt(scaled(coupling)) * visible[rows]
    # And so is one that is cited along with the best hits.
    alongside = np.bincount(papers.citing, (kin / np.sqrt(times_cited))[papers.cited], size) * visible
    cocited = np.bincount(papers.cited, np.square(alongside)[papers.citing], size)[rows]
    signals["cocited"] = np.sqrt(scaled(cocited))
    signals["cocited_share"] = np.sqrt(
        cocited / (np.expm1(signals["cited"]) + 3) / (np.square(alongside).max() or 1)
    )
    signals["has_references"] = has_references[rows]
    signals["expertise"], signals["top_expertise"] = _of_authors(papers.authors, rows, weight)
    signals["authority"], _ = _of_authors(papers.authors, rows, np.expm1(signals["close_vote"]))
    return rows, signals | _side_subjects(papers, rows, weight)


def wording(words: WordIndex, rows: Values, weight: Values, years: Values) -> Signals:
    """How much the subject's papers resemble each candidate. That the later ones do stands in for citations."""
    paper, term, value = word_vectors(words, rows)
    (distinct, year), terms = np.unique(years, return_inverse=True), term.max(initial=0) + 1
    cell, own = year[paper] * terms + term, value * weight[paper]
    so_far = np.bincount(cell, own, len(distinct) * terms).reshape(len(distinct), -1).cumsum(axis=0)
    total, before = so_far[-1][term], so_far.ravel()[cell]
    after, mass = total - before, np.cumsum(np.bincount(year, weight))

    def summed(values: Values) -> Values:
        return np.bincount(paper, value * np.maximum(values, 0), len(rows))

    return {
        "resemblance": summed(total - own) / (np.linalg.norm(so_far[-1]) or 1),
        "following": np.sqrt(summed(after) / (mass[-1] - mass[year] + 1)),
        "pioneering": np.log1p(summed(after * after / (after + 3 * before + 1e-6))),
    }


def meaning(vectors: VectorIndex | None, asked: Values | None, rows: Values, weight: Values) -> Signals:
    """How much nearer than the subject's papers each candidate is to the query, and to their centre."""
    signals = {name: np.zeros(len(rows)) for name in ("near_query", "near_subject")}
    if vectors is not None and asked is not None:
        centre = weight.astype(np.float32) @ (own := vectors.vectors(rows)) / weight.sum() - vectors.centre
        for name, target in zip(signals, (asked, centre / (np.linalg.norm(centre) or 1)), strict=True):
            cosines = own @ target.astype(np.float32)
            signals[name] = cosines - weight @ cosines / weight.sum()
    return signals | {"has_vectors": np.full(len(rows), vectors is not None and asked is not None)}


def word_vectors(words: WordIndex, rows: Values) -> tuple[Values, Values, Values]:
    """TF-IDF vectors of length 1, as a place in `rows`, a column and a weight for each term of each paper."""
    paper, member, frequency = words.by_document.entries(rows)
    terms, column = np.flatnonzero(np.bincount(member) > 0), np.zeros(len(words.by_term), np.int64)
    column[terms] = np.arange(len(terms))
    column = column[member]
    value = frequency * words.idf(terms)[column]
    return paper, column, value / np.sqrt(np.bincount(paper, value**2))[paper]


def _implied_citations(papers: Papers, weights: Values, visible: Values) -> Values:
    """To use a term is nearly to cite the first titles that held it."""
    rows = best(weights, CANDIDATES // 2)
    concepts, used = papers.by_document.sparse_total(rows, weights[rows] / (weights[rows].sum() or 1))
    main = best(used * np.log(len(visible) / papers.by_concept.sizes(concepts)) ** 2, CANDIDATES // 2)
    concept, paper, about = papers.by_concept.entries(concepts[main])
    titled = np.flatnonzero((about > IN_TITLE) & visible[paper])
    paper, concept = paper[titled], main[concept[titled]]
    so_far = papers.uses.count(concepts[concept], last=papers.years[paper])
    return np.bincount(paper, used[concept] / so_far, len(visible))


def _top(weights: Values, count: int) -> Values:
    kept, rows = np.zeros_like(weights), best(weights, count)
    kept[rows] = weights[rows]
    return kept


def _newer_and_older(years: Values, weights: Values, asked: Values) -> tuple[Values, Values]:
    """The weight on either side of each year. A paper could seldom be cited in its own."""
    by_year = np.bincount(years, weights, UNDATED + 1)
    through = np.cumsum(by_year)[asked]
    return np.maximum(by_year.sum() - through + by_year[asked] / 4, 0), np.maximum(
        through - by_year[asked], 0
    )


def _cosine_with_subject(vectors: Lists, rows: Values, weight: Values) -> Values:
    paper, member, value = vectors.entries(rows)
    member = np.unique(member, return_inverse=True)[1]
    subject = np.bincount(member, value * weight[paper])
    norms = np.sqrt(np.bincount(paper, value**2, len(rows)) * (subject @ subject))
    return np.asarray(np.bincount(paper, value * subject[member], len(rows)) / np.maximum(norms, 1e-9))


def _of_authors(authors: Lists, rows: Values, values: Values) -> tuple[Values, Values]:
    """The log of the sum over each author's other candidates: its mean for a paper's authors, and its greatest."""
    paper, author, _ = authors.entries(rows)
    author, most = np.unique(author, return_inverse=True)[1], np.zeros(len(rows))
    others = np.log1p(3 * np.maximum(np.bincount(author, values[paper])[author] - values[paper], 0))
    np.maximum.at(most, paper, others)
    return np.bincount(paper, others, len(rows)) / np.maximum(authors.sizes(rows), 1), most


def _side_subjects(papers: Papers, rows: Values, weight: Values) -> Signals:
    """Whether a title's terms are the subject's own, or those of some other field that it is applied in."""
    paper, concept, about = papers.by_document.entries(rows)
    place, titled = np.unique(concept, return_inverse=True)[1], about > IN_TITLE
    within = np.bincount(place, weight[paper])[place] - weight[paper]
    foreign = np.log((papers.by_concept.sizes(concept) + 1) / (np.maximum(within, 0) + 1)) * titled
    most = np.zeros(len(rows))
    np.maximum.at(most, paper, foreign)
    shared = np.bincount(paper, np.log1p(np.maximum(within, 0)) * titled, len(rows))
    return {"foreign": most, "shared_title": shared / (np.bincount(paper, titled, len(rows)) + 1)}
