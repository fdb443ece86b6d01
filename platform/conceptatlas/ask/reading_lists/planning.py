"""A reading list: match the question, find what is needed first, rank, choose and order."""

from collections.abc import Iterable

import numpy as np

from conceptatlas.ask.reading_lists.assembly import assemble
from conceptatlas.ask.reading_lists.dependencies import Dependencies, Link
from conceptatlas.ask.reading_lists.drafts import Draft, Shelf
from conceptatlas.ask.reading_lists.groundwork import groundwork, needs
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.ranking import FEEDBACK, Ranked, rank
from conceptatlas.ask.reading_lists.request import Request, checked_request
from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas.ask.reading_lists.shape import in_reading_order, laid_out, subject_papers
from conceptatlas.ask.reading_lists.subject import Subject, subject_of
from conceptatlas.ask.wording import counted, listed
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.timeline import UNDATED
from conceptatlas_ml.retrieval.postings import best

# The concepts that stand for a question which names no single one.
ANCHORS = 4


def reading_list(
    snapshot: Snapshot,
    query: str,
    *,
    size: int = 20,
    known: Iterable[str] = (),
    read: Iterable[str] = (),
    until: int | None = None,
    level: str | None = None,
    depth: int | None = None,
) -> ReadingList:
    request, library = checked_request(query, size, known, read, until, level, depth), snapshot.load(Library)
    subject = subject_of(library, request.query)
    read_rows = {each: snapshot.corpus.row_of("documents", each) for each in request.read}
    shelf = Shelf(library, request.until, [row for row in read_rows.values() if row is not None])
    evidence = library.evidence(request.until)
    ranked = rank(library, evidence, subject)
    anchors = _anchors(library, subject, ranked)
    opening = Draft(
        subject.name, subject.concept, "subject", _introduction(library, subject, ranked, anchors)
    )
    goal = _take_own_texts(library, shelf, subject, anchors, opening, request.size)

    drafts = []
    if opening.picks or goal or (ranked.belongs & shelf.allowed[ranked.rows]).any():
        left = request.size - len(opening.picks) - len(goal)
        dependencies = Dependencies(snapshot)
        drafts = _prerequisites(
            library, shelf, dependencies, request, subject, anchors, min(left, request.size - 1)
        )
        shelf.allowed[[row for anchor in anchors for row in shelf.banned(anchor)]] = False
        left -= sum(len(draft.picks) for draft in drafts)
        # What comes before the subject, or stands for all of it, is no theme of it.
        before = [
            *map(snapshot.names.concept, request.known),
            *(library.row("concepts", each) for each in dependencies.levels),
        ]
        ranked.affinity[:, np.isin(ranked.themes, [*anchors, *before])] = 0
        rows = subject_papers(library, evidence, shelf, ranked, request.level, left)
        if subject.paper is not None:
            opening.picks, rows = in_reading_order(evidence, rows) | goal, []
        drafts += laid_out(library, evidence, ranked, opening, rows)
        opening.needed_for = tuple(number for number, draft in enumerate(drafts, 1) if draft.theme)
    notes = _notes(request, drafts, [each for each, row in read_rows.items() if row is None])
    return assemble(library, evidence, ranked.members, request.query, drafts, [*subject.notes, *notes])


def _anchors(library: Library, subject: Subject, ranked: Ranked) -> dict[int, float]:
    """The concepts whose prerequisites are the subject's, each with a weight up to 1."""
    papers, own = library.papers, {} if subject.concept is None else {subject.concept: 1.0}
    if any(library.snapshot.rows("prerequisites", id=library.text("concepts", "id", each)) for each in own):
        return own
    top = best(ranked.weights, FEEDBACK)
    rows = ranked.rows[top] if subject.paper is None else np.array([subject.paper])
    concepts, totals = papers.by_document.sparse_total(rows, np.resize(ranked.weights[top], len(rows)))
    sizes, termhood = papers.by_concept.sizes(concepts), library.snapshot.corpus.array("concepts", "termhood")
    # Only what others had written of by a paper's time can be learned before it.
    usable = sizes if subject.paper is None else papers.uses.count(concepts, last=papers.years[subject.paper])
    totals *= np.log1p(len(papers.years) / sizes) * np.log(usable.clip(1, 50)) * termhood[concepts]
    # What the question itself names comes first, if its best matches use it at all.
    totals *= 1 + np.isin(concepts, subject.query.concepts.rows)
    return {
        int(concepts[place]): float(totals[place] / totals.max()) for place in best(totals, ANCHORS)
    } | own


def _take_own_texts(
    library: Library, shelf: Shelf, subject: Subject, anchors: dict[int, float], opening: Draft, size: int
) -> dict[int, str]:
    """Puts the texts that teach the subject into its first step. For a paper, gives it, and shelves what came later."""
    papers, goal = library.papers, {}
    if subject.concept is not None:
        opening.picks = dict(list(shelf.texts_for(subject.concept).items())[:size])
    elif subject.paper is None:
        for main in [each for each in list(anchors)[:1] if each in subject.query.concepts.rows]:
            opening.picks = dict(list(shelf.texts_for(main).items())[:1])
    else:
        goal = {subject.paper: "The paper that you asked about."} if shelf.allowed[subject.paper] else {}
        shelf.allowed &= (papers.years <= papers.years[subject.paper]) | (papers.years == UNDATED)
        shelf.allowed[papers.citing[papers.cited == subject.paper]] = False
        for each in library.snapshot.rows(
            "document_introduces", id=library.text("documents", "id", subject.paper)
        ):
            shelf.allowed[papers.by_concept.of(concept := library.row("concepts", each["id"]))[0]] = False
            anchors.pop(concept, None)
    for row in (*opening.picks, *goal):
        shelf.take(row)
    return goal


def _prerequisites(
    library: Library,
    shelf: Shelf,
    dependencies: Dependencies,
    request: Request,
    subject: Subject,
    anchors: dict[int, float],
    room: int,
) -> list[Draft]:
    known = dependencies.implied_by({library.snapshot.names.concept_id(name) for name in request.known})
    for row in shelf.read:
        concepts, about = library.papers.by_document.of(row)
        known |= {library.text("concepts", "id", each) for each in concepts[about > IN_TITLE]}
    weights = {library.text("concepts", "id", each): weight for each, weight in anchors.items()}
    places = round(request.level.groundwork * request.size * (1 if subject.paper is None else 2))
    # A paper takes its own concepts as known, so they are steps too.
    taken_as_known = weights if subject.paper is not None and request.depth else {}
    steps = {
        each: Link(each, each, weight, "") for each, weight in taken_as_known.items() if each not in known
    }
    steps |= needs(dependencies, weights, request.depth, known, max(places, 1) - len(steps))
    return groundwork(library, shelf, dependencies, steps, min(max(places, 1), room))


def _introduction(library: Library, subject: Subject, ranked: Ranked, anchors: dict[int, float]) -> str:
    if subject.paper is not None:
        return "The earlier work that is closest to the paper that you asked about."
    size = f"The atlas has {counted(int(ranked.members.sum()), 'paper')} on the subject"
    names = [library.text("concepts", "name", each) for each in anchors]
    return (
        f"{size}." if subject.concept is not None or not names else f"{size}, mostly about {listed(names)}."
    )


def _notes(request: Request, drafts: list[Draft], gone: list[str]) -> list[str]:
    notes = (
        [f"The atlas has no paper {listed([repr(each) for each in gone[:5]])}, which you marked as read."]
        if gone
        else []
    )
    kind, count = "unread paper" if request.read else "paper", sum(len(draft.picks) for draft in drafts)
    span = "" if request.until is None else f" up to {request.until}"
    if not drafts:
        return [*notes, f"This atlas has no {kind} on the subject{span}."]
    return notes + [f"This atlas has only {counted(count, kind)} for such a list{span}."] * (
        count < request.size
    )
