"""From ranked rows to hits that say which of their concepts and links matched."""

import numpy as np

from conceptatlas.ask.search.results import Hit, MatchedLink
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.postings import Rows
from conceptatlas_ml.retrieval.query import Query
from conceptatlas_ml.retrieval.ranking import Ranking

MAX_CONCEPTS = 6
# A map's concept matches when the query's words make up this much of its name.
LEAST_NAMED_SHARE = 0.3


def hits_of(corpus: Corpus, maps: MapIndex, query: Query, ranking: Ranking, rows: Rows) -> list[Hit]:
    papers = (
        corpus.table("documents", ["id", "title", "year", "authors", "venue", "url", "book"])
        .take(rows)
        .to_pylist()
    )
    names = corpus.column("concepts", "name")
    uses_own = {concept: _among(rows, maps.users.of(concept)[0]) for concept in query.concepts.rows.tolist()}
    hits = []
    for place, (row, paper) in enumerate(zip(rows.tolist(), papers, strict=True)):
        own = [concept for concept, used in uses_own.items() if used[place]]
        concepts = list(dict.fromkeys(own + _matched_in_map(maps, query, ranking, row)))[:MAX_CONCEPTS]
        matched = {concept: names[concept].as_py() for concept in concepts}
        paper["authors"] = tuple(paper["authors"])
        links = _links(corpus, maps, row, matched)
        hits.append(
            Hit(**paper, score=float(ranking.scores[row]), concepts=tuple(matched.values()), links=links)
        )
    return hits


def _among(rows: Rows, rising: Rows) -> Rows:
    return np.searchsorted(rising, rows, "right") - np.searchsorted(rising, rows, "left")


def _matched_in_map(maps: MapIndex, query: Query, ranking: Ranking, document: int) -> list[int]:
    """The map's concepts that share the query's words, and then those that expanded it."""
    concepts, weights = maps.maps.of(document)
    shares = maps.named_share(concepts, query.terms.rows)
    order = np.argsort(-shares * weights, kind="stable")
    worded: list[int] = concepts[order[shares[order] >= LEAST_NAMED_SHARE]].tolist()
    held = set(concepts.tolist())
    return worded + [concept for concept in ranking.expansion.rows.tolist() if concept in held]


def _links(corpus: Corpus, maps: MapIndex, document: int, matched: dict[int, str]) -> tuple[MatchedLink, ...]:
    """Those between two matched concepts, with the best matched first."""
    ranks = {concept: rank for rank, concept in enumerate(matched)}
    found = []
    for link in range(maps.link_starts[document], maps.link_starts[document + 1]):
        source, target = int(maps.link_sources[link]), int(maps.link_targets[link])
        if source in ranks and target in ranks:
            phrase = corpus.column("map_links", "phrase")[link].as_py() or ""
            found.append(
                (ranks[source] + ranks[target], link, MatchedLink(matched[source], matched[target], phrase))
            )
    return tuple(link for _, _, link in sorted(found))
