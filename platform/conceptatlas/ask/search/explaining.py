"""From ranked rows to hits that say which of their concepts and links matched."""

from typing import Any

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.search.engine import Engine
from conceptatlas.ask.search.finding import Found
from conceptatlas.ask.search.results import Hit, MatchedLink
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.map_index import MapIndex
from conceptatlas_ml.retrieval.postings import Rows
from conceptatlas_ml.retrieval.query import Query
from conceptatlas_ml.retrieval.ranking import Ranking
from conceptatlas_ml.retrieval.terms import term_keys, words_of

SENTENCES_READ, SNIPPET_CHARACTERS = 300, 300
MAX_CONCEPTS = 6
# A map's concept matches when the query's words make up this much of its name.
LEAST_NAMED_SHARE = 0.3


def hits_of(snapshot: Snapshot, found: Found, rows: Rows) -> list[Hit]:
    engine = snapshot.load(Engine)
    maps, words, terms = engine.maps, engine.index.words, found.query.terms.rows
    rarities = dict(zip(words.keys_of(terms), words.idf(terms).tolist(), strict=True))
    ids = facts.ids_of(snapshot, "documents", rows)
    papers, matched = facts.documents(snapshot, ids), _matched(maps, found, rows)
    shown = sorted({concept for own in matched for concept in own})
    names = dict(zip(shown, facts.named_rows(snapshot, "concept", shown), strict=True))
    hits = []
    for row, identifier, concepts in zip(rows.tolist(), ids, matched, strict=True):
        if (paper := papers.get(identifier)) is None:
            continue
        named = {each: names[each][1] for each in concepts}
        snippet = _snippet(facts.text_of(snapshot, row, paper["abstract"]), rarities)
        has_concept = any(concepts.values())
        hits.append(
            Hit(
                **{name: paper[name] for name in ("id", "title", "year", "venue", "url", "book")},
                score=float(found.ranking.scores[row]),
                concepts=tuple(named.values()),
                links=_links(snapshot.corpus, maps, row, named),
                authors=paper["author_names"],
                snippet=snippet,
                reason="" if snippet else _reason(found, row, paper["title"], rarities, has_concept),
            )
        )
    return hits


def _matched(maps: MapIndex, found: Found, rows: Rows) -> list[dict[int, bool]]:
    """For each paper, its concepts that matched, each with whether the query names it."""
    query, matched = found.query, []
    uses_own = {concept: _among(rows, maps.users.of(concept)[0]) for concept in query.concepts.rows.tolist()}
    for place, row in enumerate(rows.tolist()):
        own = [concept for concept, used in uses_own.items() if used[place]]
        typed = found.typed[0][found.typed[1] == row]
        ends = np.column_stack([maps.link_sources[typed], maps.link_targets[typed]]).ravel().tolist()
        concepts = dict.fromkeys(ends + own + _matched_in_map(maps, query, found.ranking, row))
        matched.append({concept: concept in own for concept in list(concepts)[:MAX_CONCEPTS]})
    return matched


def _worth(text: str, rarities: dict[int, float]) -> float:
    return sum(
        rarities[key] for key in sorted(rarities.keys() & term_keys(words_of(text, indexing=True)).tolist())
    )


def _snippet(stored: dict[str, Any], rarities: dict[int, float]) -> str:
    """Sentence 0 is the title."""
    bounds = list(zip(stored["sentence_starts"], stored["sentence_ends"], strict=True))
    sentences = [stored["text"][start:end] for start, end in bounds[1:SENTENCES_READ] if rarities]
    sentence = max(sentences, key=lambda each: _worth(each, rarities), default="")
    if not _worth(sentence, rarities):
        return ""
    sentence = " ".join(sentence.split())
    if len(sentence) <= SNIPPET_CHARACTERS:
        return sentence
    starts = range(0, len(sentence) - SNIPPET_CHARACTERS // 2, SNIPPET_CHARACTERS // 2)
    start = max(starts, key=lambda start: _worth(sentence[start : start + SNIPPET_CHARACTERS], rarities))
    end = start + SNIPPET_CHARACTERS
    return f"{'…' * (start > 0)}{sentence[start:end]}{'…' * (end < len(sentence))}"


def _reason(found: Found, row: int, title: str, rarities: dict[int, float], has_concept: bool) -> str:
    if row in found.query.papers.rows:
        return "The query names this paper, or what it introduced."
    if _worth(title, rarities):
        return "Its title has words of the query."
    if has_concept:
        return "It has a concept of the query."
    if found.query.vector is not None:
        return "Near the query in meaning."
    if rarities:
        return "Its keywords or later pages have words of the query."
    return "By the people named." if found.understood.people else "It passes the filters."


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
            relation = corpus.column("map_links", "relation")[link].as_py()
            said = MatchedLink(matched[source], matched[target], phrase, relation)
            found.append((ranks[source] + ranks[target], link, said))
    return tuple(link for _, _, link in sorted(found))
