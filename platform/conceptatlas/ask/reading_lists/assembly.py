"""From drafts to the finished list, with the facts that the graph has of each paper."""

from collections.abc import Sequence

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.browse.papers import not_published
from conceptatlas.ask.reading_lists.absent import described
from conceptatlas.ask.reading_lists.drafts import Draft
from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.reading_lists.reasons import contribution, evidence_for
from conceptatlas.ask.reading_lists.results import Entry, ReadingList, Step
from conceptatlas_ml.reading.standing import Values

# Of a lesson's prose: about 100 words, which leaves time for its formulas and code.
CHARACTERS_A_MINUTE = 620
_FROM_THE_GRAPH = ("id", "title", "year", "venue", "url", "doi", "role", "level", "abstract", "book")
# Where a paper is printed, which the graph does not say.
_PLACE = ("booktitle", "pages")


def assemble(
    library: Library,
    evidence: Evidence,
    members: Values,
    query: str,
    drafts: Sequence[Draft],
    notes: Sequence[str],
) -> ReadingList:
    """`members` marks the subject's papers."""
    snapshot, rows = library.snapshot, [row for draft in drafts for row in draft.picks]
    ids = dict(zip(rows, facts.ids_of(snapshot, "documents", rows), strict=True))
    papers = facts.documents(snapshot, list(ids.values()))
    # A citation that took another's place leaves the total as it was.
    cited = {each["id"]: each["cited_by"] for each in snapshot.rows("cited_counts", ids=list(papers))}
    counts = np.bincount(evidence.papers.cited, minlength=len(members))
    if any(cited.get(each, 0) != counts[row] for row, each in ids.items()):
        evidence = library.evidence(evidence.until, in_doubt=True)
    concepts = {draft.concept for draft in drafts if draft.concept}
    definitions = {each["id"]: each["definition"] for each in snapshot.rows("concepts", ids=concepts)}
    unexplained = [row for draft in drafts for row, purpose in draft.picks.items() if not purpose]
    support = evidence_for(library, evidence, members, unexplained)

    def entry(row: int, step: int, purpose: str) -> Entry:
        if (paper := papers.get(ids[row])) is None:
            raise not_published(ids[row])
        paper |= {name: snapshot.corpus.column("documents", name)[row].as_py() or "" for name in _PLACE}
        is_lesson = paper["role"] == "lesson"
        quoted = contribution(paper["title"], paper["abstract"], is_lesson)
        minutes = int(snapshot.corpus.array("documents", "length")[row]) / CHARACTERS_A_MINUTE
        return Entry(
            reason=f"{quoted} {purpose or support[row]}".strip(),
            step=step,
            authors=paper["author_names"],
            # Under two minutes, the atlas has only the lesson's summary.
            minutes=5 * max(round(minutes / 5), 1) if is_lesson and minutes > 2 else None,
            **{name: paper[name] for name in (*_FROM_THE_GRAPH, *_PLACE)},
        )

    steps, entries = [], []
    for number, draft in enumerate(drafts, 1):
        said = not draft.theme and draft.kind != "start" and definitions.get(draft.concept)
        steps.append(
            Step(
                number,
                draft.concept,
                draft.name,
                draft.kind,
                draft.reason,
                draft.needed_for,
                said or "",
                draft.theme,
            )
        )
        entries += [entry(row, number, purpose) for row, purpose in draft.picks.items()]
    return ReadingList(query, tuple(steps), tuple(entries), tuple(notes), described(library, drafts))
