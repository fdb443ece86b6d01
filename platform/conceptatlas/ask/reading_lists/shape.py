"""The subject's own papers: chosen by the objective, and laid out as a start, some themes and the frontier."""

from dataclasses import replace

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.absent import of_subject
from conceptatlas.ask.reading_lists.drafts import Draft, Shelf
from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.reading_lists.ranking import Ranked
from conceptatlas.ask.reading_lists.request import Level
from conceptatlas.ask.search.kinds import of_kind
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.role_names import OVERVIEWS, Role
from conceptatlas_ml.papers.timeline import UNDATED
from conceptatlas_ml.reading.objective import FIRST, SECOND, Want, choose, themes
from conceptatlas_ml.reading.signals import word_vectors
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.terms import query_words

# What a want adds to a paper's score, which is the log of its worth. Recent work has had no time to earn one,
# and an overview is read more than it is cited.
RECENT = 3.5
# A part has about so many papers. With fewer than two parts' worth, the subject is one step.
PAPERS_A_THEME = 4
# In a subject of more papers, one may stand for a theme.
LARGE = 100


def subject_papers(
    library: Library, evidence: Evidence, shelf: Shelf, ranked: Ranked, level: Level, size: int
) -> list[int]:
    """Their rows, the best first."""
    if size < 1 or not len(ranked.rows):
        return []
    ages, recent = _ages(evidence, ranked.rows), round(level.frontier * size)
    is_close, is_central = (ranked.weights >= np.quantile(ranked.weights, share) for share in (0.6, 0.9))
    is_close &= ranked.members[ranked.rows]
    wants = [
        Want(np.isin(evidence.papers.roles[ranked.rows], OVERVIEWS) & is_central, size // 10, RECENT / 2),
        Want((ages <= 1) & is_close, recent, RECENT),
        Want((ages == 0) & is_close, round(recent * 2 / 3), RECENT * level.frontier),
    ]
    worth = np.exp(ranked.scores - ranked.scores.max()) * ranked.belongs * shelf.allowed[ranked.rows]
    short = [best(worth, 3 * size), *(best(worth * want.members, 2 * want.count) for want in wants)]
    within_reach = worth * (worth * np.exp(FIRST + SECOND) >= worth[short[0][:size]].min(initial=1))
    short += [best(within_reach * each, 2) for each in ranked.affinity.T]
    places = np.unique(np.concatenate(short))
    # What the reader has already is compared too, so that its other editions are left out.
    named = shelf.titles([*ranked.rows[places].tolist(), *shelf.taken[-200:]])
    places = places[np.isin(ranked.rows[places], list(named))]
    rows = np.concatenate([ranked.rows[places], np.array(shelf.taken[-200:], int)])
    paper, column, value = word_vectors(library.engine.index.words, rows)
    vectors = np.zeros((len(rows), column.max(initial=0) + 1), np.float32)
    vectors[paper, column] = value
    titles = np.array([" ".join(query_words(named.get(row, ""))) or str(row) for row in rows])
    likeness = np.maximum(vectors @ vectors[: len(places)].T, titles[:, None] == titles[: len(places)])
    wants = [replace(want, members=want.members[places]) for want in wants]
    chosen = places[choose(ranked.scores[places], likeness, wants, ranked.affinity[places], size)]
    return [int(row) for row in ranked.rows[chosen[np.argsort(-ranked.scores[chosen], kind="stable")]]]


def laid_out(
    library: Library, evidence: Evidence, ranked: Ranked, opening: Draft, rows: list[int]
) -> list[Draft]:
    """`opening` is the subject's first step, with the texts that teach it. `rows` are its papers, the best first."""
    papers, ages = evidence.papers, dict(zip(rows, _ages(evidence, np.array(rows, int)), strict=True))
    opening.absent = of_subject(evidence, ranked.members, [*opening.picks, *rows])
    if len(rows) < 2 * PAPERS_A_THEME:
        opening.picks |= in_reading_order(evidence, rows)
        return [opening]
    # The start is an overview, and the oldest of the best that are squarely on the subject.
    closeness = dict(zip(rows, ranked.weights[np.searchsorted(ranked.rows, rows)], strict=True))
    central = [row for row in rows if closeness[row] >= np.median(list(closeness.values())) / 2]
    start = [row for row in central if papers.roles[row] in OVERVIEWS][: not opening.picks]
    start += sorted(central[: PAPERS_A_THEME + 1], key=ages.__getitem__, reverse=True)
    opening.picks |= dict.fromkeys(start[: max(1, PAPERS_A_THEME - 1 - len(opening.picks))], "")
    opening.reason = f"Where to start. {opening.reason}"
    # Where most of the work is recent, only the newest year is its frontier.
    rest, edge = [row for row in rows if row not in opening.picks], np.median(list(ages.values())) > 1
    frontier, settled = [row for row in rest if ages[row] <= edge], [row for row in rest if ages[row] > edge]
    parts = [*_parts(library, ranked, np.array(settled, int)), ("the frontier", "The newest work.", frontier)]
    return [opening] + [
        Draft(
            f"{opening.name}: {name}",
            opening.concept,
            "subject",
            why,
            in_reading_order(evidence, own),
            (),
            name,
        )
        for name, why, own in parts
        if own
    ]


def _parts(library: Library, ranked: Ranked, rows: Values) -> list[tuple[str, str, list[int]]]:
    """The name, the reason and the papers of each."""
    years, members = library.papers.years, ranked.members
    alone = PAPERS_A_THEME - 1 if members.sum() > LARGE else len(rows)
    theme = themes(ranked.affinity[np.searchsorted(ranked.rows, rows)], len(rows) // 2, alone)
    # What is on no theme came before the subject, gives it data and measures, or is of its core.
    others, taking_off = rows[theme < 0], np.quantile(years[members], 0.05) if members.any() else 0
    is_data = _gives_data(library, others)
    is_data &= is_data.sum() > 1
    is_early = ~is_data & (years[others] < taking_off)
    is_early &= is_early.sum() > 1
    parts = [
        ("early work", "From before the subject took off.", others[is_early]),
        ("core papers", "What else the subject's work rests on.", others[~is_data & ~is_early]),
    ]
    columns = sorted(set(theme[theme >= 0]))
    named = facts.named_rows(library.snapshot, "concept", ranked.themes[columns])
    for column, (_, name) in zip(columns, named, strict=True):
        count = members[library.papers.by_concept.of(ranked.themes[column])[0]].sum()
        whose = f"{count:,} of the subject's papers" if count > 1 else "the work that the subject rests on"
        parts.append((name, f"A theme of {whose}.", rows[theme == column]))
    parts = sorted((part for part in parts if len(part[2])), key=lambda part: np.median(years[part[2]]))
    parts.append(("data and evaluation", "What the subject's work is measured on and by.", others[is_data]))
    return [(name, why, own.tolist()) for name, why, own in parts]


def _gives_data(library: Library, rows: Values) -> Values:
    """A resource, or a paper whose title is most about a data set or a metric."""
    kinds, papers = library.snapshot.load(of_kind), library.papers
    leading = [own[best(about * (about > IN_TITLE), 1)] for own, about in map(papers.by_document.of, rows)]
    is_titled = [(kinds["data"][each] | kinds["metric"][each]).any() for each in leading]
    return np.asarray((papers.roles[rows] == Role.RESOURCE) | np.array(is_titled, bool))


def in_reading_order(evidence: Evidence, rows: list[int]) -> dict[int, str]:
    """By year, and within a year those that the others cite first. Among papers with no year, an overview."""
    papers = evidence.papers
    cited = papers.cited[np.isin(papers.citing, rows)].tolist()
    keys = {row: (papers.years[row], -cited.count(row), papers.roles[row] not in OVERVIEWS) for row in rows}
    return dict.fromkeys(sorted(rows, key=keys.__getitem__), "")


def _ages(evidence: Evidence, rows: Values) -> Values:
    """A paper with no year is never recent."""
    return np.where(
        evidence.papers.years[rows] == UNDATED, UNDATED, np.expm1(evidence.standing["age"][rows]).round()
    )
