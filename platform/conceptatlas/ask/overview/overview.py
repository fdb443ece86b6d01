"""A library at a glance: its themes, what to read first, and what is rising, missing and new."""

from collections.abc import Sequence

import numpy as np

from conceptatlas.ask.browse.records import Named
from conceptatlas.ask.browse.works import missing
from conceptatlas.ask.overview.key_papers import (
    entries,
    key_papers,
    key_rows,
    main_groups,
    topic_ids,
    typicality,
)
from conceptatlas.ask.overview.results import MAX_SIZE, SIZE, Overview, PaperTerms, Theme
from conceptatlas.ask.overview.trends import latest_drift
from conceptatlas.ask.overview.usage import Usage
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.shape import in_reading_order
from conceptatlas.errors import InputError
from conceptatlas.store.shards import live_ids
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.papers.timeline import UNDATED
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best, spans

MOST_THEMES = 12
# The table of a larger library has only the papers that the overview names.
MOST_ROWS = 2000
TERMS_A_CELL = 4


def overview(snapshot: Snapshot, size: int = SIZE, table: bool = False) -> Overview:
    if not 1 <= size <= MAX_SIZE:
        raise InputError(f"The size must be from 1 to {MAX_SIZE}, and not {size}.")
    library, summary = snapshot.load(Library), snapshot.corpus.summary
    evidence, typical = library.evidence(None), _centrality(library)
    themes, theme_of_paper = _themes(library, size)
    start = entries(library, evidence.visible, in_reading_order(evidence, key_rows(library, typical, size)))
    is_newest = evidence.standing["newest"].astype(bool) & (library.papers.years != UNDATED)
    newest = entries(
        library, evidence.visible, dict.fromkeys(key_rows(library, typical * is_newest, size), "")
    )
    added = entries(library, evidence.visible, dict.fromkeys(_added(library, size), ""))
    drift, rows = latest_drift(Usage(snapshot, None)), np.flatnonzero(evidence.visible)
    if len(rows) > MOST_ROWS:
        named = [*start, *newest, *added, *(paper for theme in themes for paper in theme.papers)]
        rows = np.unique([library.row("documents", paper.id) for paper in named])
    return Overview(
        documents=summary["documents"],
        first_year=summary["first_year"],
        last_year=summary["last_year"],
        themes=themes,
        start=start,
        earlier=drift.earlier if drift else None,
        recent=drift.recent if drift else None,
        rising=[drift.change(each) for each in drift.moved(1, 2 * size)] if drift else [],
        missing=missing(snapshot, size),
        added=added,
        newest=newest,
        table=_table(library, rows, themes, theme_of_paper) if table else [],
    )


def _themes(library: Library, size: int) -> tuple[list[Theme], Values]:
    """The largest first; and for each paper its theme's place among them, which is past the last for none."""
    snapshot, ids = library.snapshot, topic_ids(library.snapshot)
    topics = {row["id"]: row for row in snapshot.rows("topic_parents")}

    def root(topic: str) -> str:
        path = [topic]
        while (parent := topics.get(path[-1], {}).get("parent")) and parent not in path:
            path.append(parent)
        return path[-1]

    roots = np.array([ids.index(root(each)) for each in ids], int)
    main = main_groups(library.papers, roots)
    # A theme's key papers are from its core, and not from a topic that it only just took in.
    closeness = np.array([topics[each]["weight"] if root(each) != each else 1 for each in ids])
    main[~library.evidence(None).visible] = -1
    sizes = np.bincount(main + 1, minlength=len(ids) + 1)[1:]
    topic_sizes = np.bincount(library.papers.topics.members, library.papers.topics.weights, len(ids))
    themes, places = [], np.full(len(main), MOST_THEMES)
    for place, each in enumerate(best(sizes * np.isin(ids, list(topics)), MOST_THEMES)):
        under = [ids[other] for other in best(topic_sizes * (roots == each), len(ids)) if other != each]
        papers = key_papers(library, typicality(library, closeness * (roots == each)) * (main == each), size)
        narrower = [Named(other, topics[other]["name"]) for other in under]
        themes.append(Theme(ids[each], topics[ids[each]]["name"], int(sizes[each]), narrower, papers))
        places[main == each] = place
    return themes, places


def _centrality(library: Library) -> Values:
    """Above 0 for every paper, and the higher the more its terms are those of the whole library."""
    terms, size = library.papers.by_document, len(library.papers.years)
    places, paper = spans(terms.starts, np.arange(size))
    concept = terms.members[places]
    weight = terms.weights[places] * library.snapshot.corpus.array("concepts", "termhood")[concept]
    common = np.log1p(np.bincount(concept, weight)[concept] - weight)
    typical = np.bincount(paper, weight * common, size) / (np.bincount(paper, weight, size) + 0.5)
    return np.asarray(0.05 + typical / (typical.max(initial=0) or 1))


def _added(library: Library, size: int) -> list[int]:
    """The last to come first. Each `add` puts its shards after those that the build wrote."""
    generation, ids, before = library.snapshot.generation, list[str](), 0
    for shard in generation.shards if generation.changed_since else ():
        live = live_ids(shard)
        if before >= generation.learned_from:
            ids = sorted(live) + ids
        before += len(live) + len(shard.dropped)
    rows = (library.snapshot.corpus.row_of("documents", each) for each in ids[:size])
    return [row for row in rows if row is not None]


def _table(library: Library, rows: Values, themes: Sequence[Theme], places: Values) -> list[PaperTerms]:
    """By theme and year, from each paper's concept map."""
    corpus, table = library.snapshot.corpus, []
    documents, concepts, ranks = (
        corpus.array("map_concepts", name) for name in ("document", "concept", "rank")
    )
    kept = np.flatnonzero(np.isin(documents, rows))
    terms: dict[tuple[int, str], list[str]] = {}
    for each in kept[np.argsort(ranks[kept], kind="stable")]:
        kind, name = (library.text("concepts", column, concepts[each]) for column in ("kind", "name"))
        terms.setdefault((documents[each], kind), []).append(name)
    for row in sorted(rows, key=lambda row: (places[row], library.papers.years[row])):
        tasks, methods, data = (
            terms.get((row, kind), [])[:TERMS_A_CELL] for kind in ("task", "method", "data")
        )
        identifier, title = (library.text("documents", column, row) for column in ("id", "title"))
        theme = themes[places[row]].name if places[row] < len(themes) else ""
        year = corpus.column("documents", "year")[row].as_py()
        table.append(PaperTerms(identifier, title, year, theme, tasks, methods, data))
    return table
