"""A reading list: match the question, find what is needed first, rank, choose and order."""

from collections.abc import Iterable, Iterator
from functools import partial
from heapq import merge

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.absent import of_step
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
from conceptatlas_ml.reading.standing import Papers, Values
from conceptatlas_ml.retrieval.postings import best, scaled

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
    subject, evidence = subject_of(library, request.query), library.evidence(request.until)
    ranked, dependencies = rank(library, evidence, subject), Dependencies(snapshot)
    read_rows = facts.rows_of(snapshot, "documents", request.read)
    shelf = Shelf(library, request.until, read_rows[read_rows >= 0].tolist())

    goal, brought = {}, []
    if subject.paper is not None:
        is_given = shelf.allowed[subject.paper] and shelf.titles([subject.paper])
        goal = {subject.paper: "The paper that you asked about."} if is_given else {}
        brought = [each["id"] for each in snapshot.rows("document_introduces", id=request.query)]
        shelf.allowed &= _before(evidence.papers, subject.paper, facts.rows_of(snapshot, "concepts", brought))
    anchors = _anchors(library, dependencies, subject, ranked)
    anchors = {each: weight for each, weight in anchors.items() if each not in brought}
    names = dict(zip(anchors, facts.names_of(snapshot, "concept", list(anchors)), strict=True))
    dependencies.names |= names
    texts = _own_texts(library, shelf, subject, names, request.size)
    opening = Draft(subject.name, subject.concept_id, "subject", _introduction(subject, ranked, names), texts)
    shelf.take([*texts, *goal])

    drafts: list[Draft] = []
    if texts or goal or (ranked.belongs & shelf.allowed[ranked.rows]).any():
        left = request.size - len(texts) - len(goal)
        known_ids = {snapshot.names.concept_id(name) for name in request.known}
        links = _needs(library, shelf, dependencies, request, anchors, known_ids, subject.paper is not None)
        places = round(request.level.groundwork * request.size * (1 if subject.paper is None else 2))
        places = min(max(places, 1), left, request.size - 1)
        drafts, lack = groundwork(shelf, dependencies, links, places, partial(of_step, library, evidence))
        opening.reason = f"{opening.reason} {lack}".strip()
        shelf.ban(anchors)
        left -= sum(len(draft.picks) for draft in drafts)
        # What comes before the subject, or stands for all of it, is no theme of it.
        before = facts.rows_of(snapshot, "concepts", [*anchors, *known_ids, *dependencies.levels])
        ranked.affinity[:, np.isin(ranked.themes, before)] = 0
        rows = subject_papers(library, evidence, shelf, ranked, request.level, left)
        if subject.paper is not None:
            opening.picks, rows = in_reading_order(evidence, rows) | goal, []
        drafts += laid_out(library, evidence, ranked, opening, rows)
        opening.needed_for = tuple(number for number, draft in enumerate(drafts, 1) if draft.theme)
    gone = [repr(each) for each, row in zip(request.read, read_rows, strict=True) if row < 0]
    notes = [f"The atlas has no paper {listed(gone[:5])}, which you marked as read."] if gone else []
    notes += _shortfall(request, drafts)
    return assemble(library, evidence, ranked.members, request.query, drafts, [*subject.notes, *notes])


def _before(papers: Papers, paper: int, introduced: Values) -> Values:
    """Marks what does not build on a paper: by its year, by citing it, or by using what it introduced."""
    before: Values = (papers.years <= papers.years[paper]) | (papers.years == UNDATED)
    before[papers.citing[papers.cited == paper]] = False
    before[papers.by_concept.entries(introduced[introduced >= 0]).members] = False
    return before


def _anchors(
    library: Library, dependencies: Dependencies, subject: Subject, ranked: Ranked
) -> dict[str, float]:
    """The concepts whose prerequisites are the subject's, each with a weight up to 1."""
    papers, own = library.papers, {} if subject.concept_id is None else {subject.concept_id: 1.0}
    if dependencies.links_from(own):
        return own
    top = best(ranked.weights, FEEDBACK)
    rows = ranked.rows[top] if subject.paper is None else np.array([subject.paper])
    concepts, totals = papers.by_document.sparse_total(rows, np.resize(ranked.weights[top], len(rows)))
    sizes, termhood = papers.by_concept.sizes(concepts), library.snapshot.corpus.array("concepts", "termhood")
    # Only what others had written of by a paper's time can be learned before it.
    usable = sizes if subject.paper is None else papers.uses.count(concepts, last=papers.years[subject.paper])
    totals *= np.log1p(len(papers.years) / sizes) * np.log(usable.clip(1, 50)) * termhood[concepts]
    # What the question itself names comes first, if its best matches use it at all.
    totals = scaled(totals * (1 + np.isin(concepts, subject.query.concepts.rows)))
    return {
        library.concept_id(concepts[place]): float(totals[place]) for place in best(totals, ANCHORS)
    } | own


def _own_texts(
    library: Library, shelf: Shelf, subject: Subject, names: dict[str, str], size: int
) -> dict[int, str]:
    """What teaches the subject. For keywords, one text on the first anchor, if they name it."""
    main = subject.concept_id or next(iter(names), "")
    if subject.concept is None:
        size = int(subject.paper is None and main in map(library.concept_id, subject.query.concepts.rows))
    return dict(list(shelf.texts_for(main, names[main]).items())[:size]) if size else {}


def _needs(
    library: Library,
    shelf: Shelf,
    dependencies: Dependencies,
    request: Request,
    anchors: dict[str, float],
    known: set[str],
    is_paper: bool,
) -> Iterator[Link]:
    known = dependencies.implied_by(known)
    for concepts, about in map(library.papers.by_document.of, shelf.read):
        known.update(map(library.concept_id, concepts[about > IN_TITLE]))
    # A paper takes its own concepts as known, so they are steps too.
    own = [
        Link(each, each, anchors[each], "")
        for each in anchors
        if is_paper and request.depth and each not in known
    ]
    return merge(
        own, needs(dependencies, anchors, request.depth, known), key=lambda link: not link.is_required
    )


def _introduction(subject: Subject, ranked: Ranked, names: dict[str, str]) -> str:
    if subject.paper is not None:
        return "The earlier work that is closest to the paper that you asked about."
    about = f", mostly about {listed(list(names.values()))}" if subject.concept is None and names else ""
    return f"The atlas has {counted(int(ranked.members.sum()), 'paper')} on the subject{about}."


def _shortfall(request: Request, drafts: list[Draft]) -> list[str]:
    kind, count = "unread paper" if request.read else "paper", sum(len(draft.picks) for draft in drafts)
    span = "" if request.until is None else f" up to {request.until}"
    if not drafts:
        return [f"This atlas has no {kind} on the subject{span}."]
    return [f"This atlas has only {counted(count, kind)} for such a list{span}."] * (count < request.size)
