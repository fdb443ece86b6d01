"""From ranked rows to hits that say which of their concepts and links matched."""

import numpy as np

from conceptatlas.corpus import Corpus
from conceptatlas.search.results import Hit, MatchedLink
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.postings import Rows
from conceptatlas_ml.retrieval.ranking import Query, Ranking

MAX_CONCEPTS = 6
# A map's concept matches when the query's words make up this much of its name.
LEAST_NAMED_SHARE = 0.3


def hits_of(corpus: Corpus, maps: MapIndex, query: Query, ranking: Ranking, rows: Rows) -> list[Hit]:
    papers = (
        corpus.table("documents", ["id", "title", "year", "authors", "venue", "url"]).take(rows).to_pylist()
    )
    names = corpus.column("concepts", "name")
    uses_own = [
        np.isin(rows, maps.users.of(concept)[0], kind="table") for concept in query.concepts.rows.tolist()
    ]
    hits = []
    for place, (row, paper) in enumerate(zip(rows.tolist(), papers, strict=True)):
        own = query.concepts.rows[np.array([used[place] for used in uses_own], bool)]
        matched = {concept: names[concept].as_py() for concept in _matched(maps, query, ranking, row, own)}
        paper["authors"] = tuple(paper["authors"])
        links = _links(corpus, maps, row, matched)
        hits.append(
            Hit(**paper, score=float(ranking.scores[row]), concepts=tuple(matched.values()), links=links)
        )
    return hits


def _matched(maps: MapIndex, query: Query, ranking: Ranking, document: int, own: Rows) -> list[int]:
    """The query's own concepts, then the map's that share its words, then the map's that expanded it."""
    concepts, weights = maps.maps.of(document)
    shares = maps.named_share(concepts, query.terms.rows)
    order = np.argsort(-shares * weights, kind="stable")
    worded = concepts[order[shares[order] >= LEAST_NAMED_SHARE]]
    expanding = ranking.expansion.rows[np.isin(ranking.expansion.rows, concepts)]
    return list(dict.fromkeys(np.concatenate([own, worded, expanding]).tolist()))[:MAX_CONCEPTS]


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
