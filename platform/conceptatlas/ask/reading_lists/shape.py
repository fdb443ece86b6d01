"""The subject's own papers: chosen by the objective, and laid out as a start, some themes and the frontier."""

from collections.abc import Sequence

import numpy as np

from conceptatlas.ask.reading_lists.drafts import Draft, Shelf
from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.reading_lists.ranking import Ranked
from conceptatlas.ask.reading_lists.request import Level
from conceptatlas.ask.reading_lists.subject import Subject
from conceptatlas_ml.papers.role_names import OVERVIEWS
from conceptatlas_ml.papers.timeline import UNDATED
from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.reading.objective import Want, choose, themes
from conceptatlas_ml.reading.signals import word_vectors
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best, spans
from conceptatlas_ml.retrieval.terms import query_words, term_keys

# What a want adds to a paper's score, which is the log of its worth.
WANTED = 2.0
# A theme for about so many papers. With fewer than two themes' worth, the subject is one step.
PAPERS_A_THEME = 4


def subject_papers(
    library: Library,
    evidence: Evidence,
    shelf: Shelf,
    subject: Subject,
    ranked: Ranked,
    level: Level,
    size: int,
) -> list[int]:
    """Their rows, the best first."""
    papers, is_open = evidence.papers, ranked.belongs & shelf.allowed[ranked.rows]
    age = np.expm1(evidence.standing["age"][ranked.rows]).round() + UNDATED * (
        papers.years[ranked.rows] == UNDATED
    )
    worth, is_core = (
        np.exp(ranked.scores - ranked.scores.max(initial=0)) * is_open,
        ranked.weights >= np.median(ranked.weights),
    )
    recent = round(level.frontier * size)
    wants = [
        Want(np.isin(papers.roles[ranked.rows], OVERVIEWS) & is_core, size // 10, WANTED / 2),
        Want((age <= 1) & is_core, recent, WANTED),
        Want((age == 0) & is_core, -(-recent * 3 // 5), WANTED * 2 * level.frontier + WANTED / 2),
    ]
    if subject.paper is not None:
        wants.append(Want(np.isin(ranked.rows, papers.cited[papers.citing == subject.paper]), size, WANTED))
    places = np.unique(
        np.concatenate(
            [best(worth, 4 * size), *(best(worth * want.members, 2 * want.count) for want in wants)]
        )
    )
    # What the reader has already comes first, so that its other editions are left out.
    had = np.array(shelf.taken[-200:], int)
    rows, given = np.concatenate([had, ranked.rows[places]]), np.arange(len(had) + len(places)) < len(had)
    titles = np.unique(
        [" ".join(query_words(library.text("documents", "title", row))) or row for row in rows],
        return_inverse=True,
    )[1]
    vectors = _vectors(library, rows)
    chosen = choose(
        np.concatenate([np.full(len(had), -np.inf), ranked.scores[places]]),
        np.maximum(vectors @ vectors.T, titles == titles[:, None]),
        [
            Want(np.concatenate([given[: len(had)] & False, want.members[places]]), want.count, want.weight)
            for want in wants
        ],
        size,
        given,
    )
    return [int(rows[place]) for place in chosen]


def laid_out(
    library: Library, evidence: Evidence, ranked: Ranked, opening: Draft, rows: list[int], *, shaped: bool
) -> list[Draft]:
    """`opening` is the subject's first step, with the texts that teach it. `rows` are its papers, the best first."""
    years, ages = evidence.papers.years, np.expm1(evidence.standing["age"]).round()
    if not shaped or len(rows) < 2 * PAPERS_A_THEME:
        opening.picks |= dict.fromkeys(_in_reading_order(evidence, rows), "")
        return [opening]
    # Where most of the work is recent, only the newest year is its frontier.
    edge = 1 if np.median(ages[rows]) > 1 else 0
    frontier = [row for row in rows[1:] if ages[row] <= edge and years[row] != UNDATED]
    settled = [row for row in rows if row not in frontier]
    # The start is an overview, and the oldest of the best.
    overview = (
        [] if opening.picks else [row for row in settled if evidence.papers.roles[row] in OVERVIEWS][:1]
    )
    first = sorted(
        (row for row in settled[: PAPERS_A_THEME - 1] if row not in overview), key=years.__getitem__
    )
    start = first[: max(1, PAPERS_A_THEME - 1 - len(opening.picks) - len(overview))]
    opening.picks |= dict.fromkeys([*overview, *start], "")
    groups = _themes(library, evidence, ranked, opening, [row for row in settled if row not in opening.picks])
    if frontier and frontier != rows[1:]:
        groups["the frontier"] = (f"Work since {years[frontier].min()}.", frontier)
    elif frontier:
        opening.picks |= dict.fromkeys(frontier, "")
    opening.reason = f"Where to start. {opening.reason}"
    return [opening] + [
        Draft(
            f"{opening.name}: {theme}",
            opening.concept,
            "subject",
            reason,
            dict.fromkeys(_in_reading_order(evidence, members), ""),
            theme=theme,
        )
        for theme, (reason, members) in groups.items()
    ]


def _themes(
    library: Library, evidence: Evidence, ranked: Ranked, subject: Draft, rows: list[int]
) -> dict[str, tuple[str, list[int]]]:
    """By name, each theme's reason and papers. A theme is a concept that parts some of the subject from the rest."""
    papers, corpus = evidence.papers, library.snapshot.corpus
    pool = np.unique(np.concatenate([np.array(rows, int), ranked.rows[best(ranked.weights, 300)]]))
    own = np.searchsorted(pool, rows)
    places, paper = spans(papers.by_document.starts, pool)
    concept, about = papers.by_document.members[places], papers.by_document.weights[places]
    named, counts = np.unique(concept[np.isin(paper, own)], return_counts=True)
    named = named[(counts >= 2) & (corpus.array("concepts", "termhood")[named] >= IS_TERM)]
    words = set(
        term_keys(
            query_words(subject.name if subject.concept is None else library.words(subject.concept))
        ).tolist()
    )
    named = named[
        [not words.issuperset(term_keys(query_words(library.words(each))).tolist()) for each in named]
    ]
    held, is_named = np.zeros((len(pool), len(named))), np.isin(concept, named)
    held[paper[is_named], np.searchsorted(named, concept[is_named])] = about[is_named]
    # A theme is in some of the subject's titles, far from all of its papers, and commoner here than elsewhere.
    share = (held > 0).mean(axis=0)
    lift = share * len(papers.years) / papers.by_concept.sizes(named)
    fitness = (
        (1 - share) ** 2
        * np.sqrt(held.sum(axis=0) / (held > 0).sum(axis=0))
        * np.minimum(np.log1p(lift) / 2, 1)
    )
    theme = (
        themes(np.sqrt(held[own]) * fitness * 1.5, len(rows) // PAPERS_A_THEME + 1)
        if rows
        else np.zeros(0, int)
    )
    groups = {}
    for column in sorted(
        set(theme.tolist()), key=lambda each: (each >= 0, np.median(papers.years[rows][theme == each]))
    ):
        members = [row for row, each in zip(rows, theme, strict=True) if each == column]
        if column < 0:
            groups["core papers"] = ("What else the subject's work rests on.", members)
        else:
            count = int(ranked.members[papers.by_concept.of(named[column])[0]].sum())
            groups[library.text("concepts", "name", named[column])] = (
                f"A theme of {count:,} of the subject's papers.",
                members,
            )
    return groups


def _vectors(library: Library, rows: Values) -> Values:
    paper, column, value = word_vectors(library.engine.index.words, rows)
    vectors = np.zeros((len(rows), column.max(initial=0) + 1), np.float32)
    vectors[paper, column] = value
    return vectors


def _in_reading_order(evidence: Evidence, rows: Sequence[int]) -> list[int]:
    """By year, and within a year those that the others cite first. Among papers with no year, an overview."""
    papers = evidence.papers
    cited = papers.cited[np.isin(papers.citing, rows)].tolist()
    return sorted(
        rows, key=lambda row: (papers.years[row], -cited.count(row), papers.roles[row] not in OVERVIEWS)
    )
