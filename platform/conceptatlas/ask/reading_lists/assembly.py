"""From chosen steps and papers to the finished list."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from conceptatlas.ask.reading_lists.library import Evidence, Library, out_of_date
from conceptatlas.ask.reading_lists.reasons import Reasons, counted, listed
from conceptatlas.ask.reading_lists.results import Entry, ReadingList, Step, StepKind
from conceptatlas.ask.reading_lists.selection import Pick
from conceptatlas.ask.reading_lists.subject import Subject
from conceptatlas_ml.reading.aboutness import IN_TITLE
from conceptatlas_ml.reading.role_names import OVERVIEWS
from conceptatlas_ml.reading.timeline import UNDATED


@dataclass
class Draft:
    """A step whose papers are chosen. `needed_for` holds step numbers, which count from 1."""

    subject: Subject
    kind: StepKind
    reason: str
    picks: list[Pick] = field(default_factory=list)
    needed_for: tuple[int, ...] = ()


def assemble(
    library: Library, evidence: Evidence, query: str, drafts: Sequence[Draft], notes: Sequence[str]
) -> ReadingList:
    ids = {pick.row: library.text("documents", "id", pick.row) for draft in drafts for pick in draft.picks}
    papers = (
        {paper["id"]: paper for paper in library.snapshot.rows("documents", ids=list(ids.values()))}
        if ids
        else {}
    )
    steps, entries = [], []
    for number, draft in enumerate(drafts, 1):
        subject = draft.subject
        concept = None if subject.concept is None else library.text("concepts", "id", subject.concept)
        steps.append(Step(number, concept, subject.name, draft.kind, draft.reason, draft.needed_for))
        reasons = Reasons(library, evidence, subject, drafts[-1].subject)
        for pick in _reading_order(library, draft.picks):
            if ids[pick.row] not in papers:
                raise out_of_date(f"lacks the paper {ids[pick.row]!r}")
            booktitle = library.text("documents", "booktitle", pick.row)
            entries.append(_entry(papers[ids[pick.row]], booktitle, reasons.of(pick), number))
    return ReadingList(query, tuple(steps), tuple(entries), tuple(notes))


def subject_reason(library: Library, evidence: Evidence, subject: Subject) -> str:
    if subject.paper is not None:
        return "The earlier work that is closest to the paper that you asked about."
    if subject.concept is not None:
        users, about = library.by_concept.of(subject.concept)
        in_time = library.in_time(evidence.until)[users]
        titles = int((about[in_time] > IN_TITLE).sum())
        papers = counted(int(in_time.sum()), "paper")
        return f"Your subject. The term is in {papers} here, and in {counted(titles, 'title')}."
    names = [library.text("concepts", "name", concept) for concept in subject.anchors]
    return f"Your subject. Its best matches are about {listed(names)}." if names else "Your subject."


def _reading_order(library: Library, picks: list[Pick]) -> list[Pick]:
    """By year, with a cited paper before one that cites it. An origin opens its year, and the goal is last.

    Among papers with no year, the overviews come first and then the best.
    """

    def place(pick: Pick) -> tuple[int, bool, bool, float, int]:
        row, year = pick.row, int(library.years[pick.row])
        rank = picks.index(pick) if year == UNDATED else float(library.levels[row])
        return (
            year,
            pick.purpose != "origin",
            year != UNDATED or library.roles[row] not in OVERVIEWS,
            rank,
            row,
        )

    waiting = sorted((pick for pick in picks if pick.purpose != "goal"), key=place)
    cites = library.citations_among([pick.row for pick in waiting])
    order = []
    while waiting:
        free = (pick for pick in waiting if not any((pick.row, other.row) in cites for other in waiting))
        # Two papers may cite each other.
        order.append(next(free, waiting[0]))
        waiting.remove(order[-1])
    return order + [pick for pick in picks if pick.purpose == "goal"]


def _entry(paper: dict[str, Any], booktitle: str, reason: str, step: int) -> Entry:
    return Entry(
        id=paper["id"],
        year=paper["year"],
        reason=reason,
        step=step,
        authors=tuple(author["name"] for author in paper["authors"]),
        booktitle=booktitle,
        level=paper["level"],
        **{name: paper[name] or "" for name in ("title", "venue", "url", "doi", "role")},
    )
