"""From what was typed, and the filters, to a score for each paper."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from conceptatlas.ask.search.engine import Engine, checked
from conceptatlas.ask.search.filters import Filters, publication_years
from conceptatlas.ask.search.kinds import typed_links
from conceptatlas.ask.search.named_papers import is_address
from conceptatlas.ask.search.people import papers_of
from conceptatlas.ask.search.texts import holding
from conceptatlas.ask.search.understanding import Understood, understand
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import Mask, Rows, Scores, best
from conceptatlas_ml.retrieval.query import Query, Weighted
from conceptatlas_ml.retrieval.ranking import LEADERS, Index, Ranking, leaning_on_meaning

# Both are relative to BM25's best hit. The first goes to the atlas's most cited paper.
CITATION_WEIGHT = 0.3
TYPED_LINK_WEIGHT = 0.3

_NO_ROWS = np.zeros(0, np.int64)
_NO_WORDS = Query(Weighted(), Weighted())


@dataclass(frozen=True)
class Found:
    query: Query
    ranking: Ranking
    understood: Understood = field(default_factory=lambda: Understood(""))
    # The links that answer a typed question, with their documents and the answering concepts.
    typed: tuple[Rows, Rows, Rows] = (_NO_ROWS, _NO_ROWS, _NO_ROWS)


def find(snapshot: Snapshot, text: str, filters: Filters, index: Index | None = None) -> Found:
    """`index` is the engine's own, with some parts switched off."""
    index, allowed = index or snapshot.load(Engine).index, filters.allowed(snapshot)
    if isinstance(text, str) and not text.strip() and filters != Filters():
        return _scored(snapshot, index, Understood(""), allowed)
    understood = understand(snapshot, text := checked(text))
    for phrase in understood.phrases:
        allowed = holding(snapshot, phrase, allowed)
    for theirs, narrowed in _by_its_people(snapshot, understood):
        found = _scored(snapshot, index, narrowed, allowed & theirs)
        if found.ranking.scores.any():
            return found
    if understood.people:
        understood = understand(snapshot, text, with_people=False)
    return _scored(snapshot, index, understood, allowed)


def _by_its_people(snapshot: Snapshot, understood: Understood) -> Iterator[tuple[Mask, Understood]]:
    """Their papers of that year, and then, since people misremember years, all their papers."""
    if not understood.people:
        return
    theirs = np.all([papers_of(snapshot, authors) for authors in understood.people], axis=0)
    if understood.year:
        yield theirs & (snapshot.load(publication_years) == understood.year), understood
    yield theirs, replace(understood, year=None)


def _scored(snapshot: Snapshot, index: Index, understood: Understood, allowed: Mask) -> Found:
    if not understood.text:
        return Found(_NO_WORDS, Ranking(_most_cited_first(snapshot) * allowed, Weighted()), understood)
    engine = snapshot.load(Engine)
    if is_address(understood.text):  # Its pieces are no words.
        query = replace(_NO_WORDS, papers=engine.named_papers(understood.text))
    else:
        query = leaning_on_meaning(index.words, engine.parse(understood.text))
    found = Found(query, index.rank(query, allowed), understood)
    scores = found.ranking.scores
    leaders = best(scores, LEADERS)
    scores[leaders] += CITATION_WEIGHT * snapshot.load(_fame)[leaders]
    if understood.kind and index.maps:
        found = replace(found, typed=typed_links(snapshot, understood.kind, understood.subject, leaders))
        scores[np.unique(found.typed[1])] += TYPED_LINK_WEIGHT
    # Nothing that was added may lift another paper over one that the query surely names.
    surely = query.papers.rows[query.papers.weights >= 1]
    scores[surely] += scores.max(initial=0) * allowed[surely]
    return found


def _fame(snapshot: Snapshot) -> Scores:
    cited = np.log1p(np.nan_to_num(snapshot.corpus.array("documents", "times_cited")))
    return np.asarray(cited / max(cited.max(), np.log1p(100)))


def _most_cited_first(snapshot: Snapshot) -> Scores:
    """Of equals, the newer."""
    years = np.nan_to_num(snapshot.load(publication_years)).clip(0, 9999)
    return np.asarray(1 + snapshot.load(_fame) + years * 1e-10)
