"""A library at a glance: its themes, what to read first, and what is rising, missing and new."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any

import numpy as np

from conceptatlas.ask import facts, indexes
from conceptatlas.ask.browse.works import missing
from conceptatlas.ask.overview.key_papers import entries, key_papers, key_rows
from conceptatlas.ask.overview.results import MAX_SIZE, SIZE, Overview, PaperTerms
from conceptatlas.ask.overview.themes import Themes
from conceptatlas.ask.overview.trends import latest_drift
from conceptatlas.ask.overview.usage import Usage
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.ask.reading_lists.shape import in_reading_order
from conceptatlas.errors import InputError
from conceptatlas.store.generation import GRAPH_SOURCES
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.papers.timeline import UNDATED
from conceptatlas_ml.reading.standing import Values

# The table of a larger library has only the papers that the overview names.
MOST_ROWS = 2000
TERMS_A_CELL = 4
# The home page's key papers and trends stand until this share of the papers has changed.
STANDING = 0.005

_last_for_home: dict[Hashable, Overview] = {}


def overview(snapshot: Snapshot, size: int = SIZE, table: bool = False) -> Overview:
    if not 1 <= size <= MAX_SIZE:
        raise InputError(f"The size must be from 1 to {MAX_SIZE}, and not {size}.")
    library = snapshot.load(Library)
    themes, typical, drift = Themes(library), _centrality(library), latest_drift(Usage(snapshot, None))
    found = Overview(
        themes=[themes.described(each, size) for each in themes.largest],
        start=_start(library, typical, size),
        newest=_newest(library, typical, size),
        earlier=drift.earlier if drift else None,
        recent=drift.recent if drift else None,
        rising=drift.changes(drift.moved(1, 2 * size)) if drift else [],
        table=[],
        **_holdings(library, themes, size),
    )
    return replace(found, table=_table(snapshot, themes, found)) if table else found


def for_home(snapshot: Snapshot) -> Overview:
    """Use it through `snapshot.load`. After a small add, only what that changes is made again."""
    refresh, held = snapshot.generation.refresh, snapshot.corpus.summary["documents"]
    base = tuple(snapshot.artifacts[name].digest for name in GRAPH_SOURCES if name != "recent")
    key = base, refresh.edits_since, refresh.documents_since // (STANDING * held)
    if (last := _last_for_home.get(key)) and _still_here(snapshot, _named(last)):
        library = snapshot.load(Library)
        themes = Themes(library)
        counted = [replace(each, documents=themes.documents(each.id)) for each in last.themes]
        return replace(last, themes=counted, **_holdings(library, themes, SIZE))
    _last_for_home.clear()
    return _last_for_home.setdefault(key, overview(snapshot))


def lessons(snapshot: Snapshot) -> int:
    return int((snapshot.load(indexes.papers).roles == Role.LESSON).sum())


def _named(found: Overview) -> list[Entry]:
    return [*found.start, *found.newest, *(paper for theme in found.themes for paper in theme.papers)]


def _still_here(snapshot: Snapshot, papers: list[Entry]) -> bool:
    """None was retracted, or gave its id to another."""
    rows = snapshot.rows("titles", ids=[paper.id for paper in papers])
    titles = {row["id"]: row["title"] or "" for row in rows if not row["retracted"]}
    return all(titles.get(paper.id) == paper.title for paper in papers)


def _holdings(library: Library, themes: Themes, size: int) -> dict[str, Any]:
    """The fields that any add changes."""
    snapshot = library.snapshot
    rows = facts.rows_of(snapshot, "documents", snapshot.generation.arrivals)
    names = {row: themes.name(themes.of_papers[row]) for row in rows[rows >= 0][:size].tolist()}
    added = {row: f"Its theme is {name}." if name else "It fits no theme." for row, name in names.items()}
    return {
        **{name: snapshot.corpus.summary[name] for name in ("documents", "first_year", "last_year")},
        "lessons": lessons(snapshot),
        "missing": missing(snapshot, size),
        "added": entries(library, themes.counted, added),
    }


def _start(library: Library, typical: Values, size: int) -> list[Entry]:
    """Books with no paper beside them are read from their first sections."""
    evidence = library.evidence(None)
    if evidence.visible.any():
        return entries(
            library, evidence.visible, in_reading_order(evidence, key_rows(library, typical, size))
        )
    return key_papers(
        library, 1 / (1 + np.nan_to_num(library.snapshot.corpus.array("documents", "position"))), size
    )


def _newest(library: Library, typical: Values, size: int) -> list[Entry]:
    """From the newest year, and from those before it if that has too few."""
    evidence = library.evidence(None)
    ages, is_dated = evidence.standing["age"], evidence.visible & (library.papers.years != UNDATED)
    is_new = is_dated & (ages <= np.sort(ages[is_dated])[:size].max(initial=0))
    return entries(library, evidence.visible, dict.fromkeys(key_rows(library, typical * is_new, size), ""))


def _centrality(library: Library) -> Values:
    """Above 0 for every paper, and the higher the more its terms are those of the whole library."""
    terms, size = library.papers.by_document, len(library.papers.years)
    paper, concept, about = terms.entries(np.arange(size))
    weight = about * library.snapshot.corpus.array("concepts", "termhood")[concept]
    common = np.log1p(np.bincount(concept, weight)[concept] - weight)
    typical = np.bincount(paper, weight * common, size) / (np.bincount(paper, weight, size) + 0.5)
    return np.asarray(0.05 + typical / (typical.max(initial=0) or 1))


def _table(snapshot: Snapshot, themes: Themes, found: Overview) -> list[PaperTerms]:
    """By theme and year, from each paper's concept map."""
    ids = facts.ids_of(snapshot, "documents", np.flatnonzero(themes.counted)[: MOST_ROWS + 1])
    if len(ids) > MOST_ROWS:
        ids = sorted({paper.id for paper in (*_named(found), *found.added)})
    theme_of = dict(
        zip(ids, themes.of_papers[facts.rows_of(snapshot, "documents", ids)].tolist(), strict=True)
    )
    terms: dict[tuple[str, str], list[str]] = {}
    for row in snapshot.rows("map_terms", ids=ids):
        terms.setdefault((row["id"], row["kind"]), []).append(row["name"])

    def line(paper: dict[str, Any]) -> PaperTerms:
        tasks, methods, data = (
            terms.get((paper["id"], kind), [])[:TERMS_A_CELL] for kind in ("task", "method", "data")
        )
        cited = {name: paper[name] for name in ("id", "title", "year", "url", "doi")}
        theme = themes.name(theme_of[paper["id"]])
        return PaperTerms(
            **cited, authors=paper["author_names"], theme=theme, tasks=tasks, methods=methods, data=data
        )

    places = {theme: place for place, theme in enumerate(themes.largest)}
    return sorted(
        map(line, facts.documents(snapshot, ids).values()),
        key=lambda row: (places.get(theme_of[row.id], len(places)), row.theme, row.year or UNDATED, row.id),
    )
