"""From drafts to the finished list, with the facts that the graph has of each paper."""

from collections.abc import Sequence

from conceptatlas.ask.reading_lists.absent import absent_works
from conceptatlas.ask.reading_lists.drafts import Draft
from conceptatlas.ask.reading_lists.library import Evidence, Library, out_of_date
from conceptatlas.ask.reading_lists.reasons import contribution, evidence_for
from conceptatlas.ask.reading_lists.results import Entry, ReadingList, Step
from conceptatlas_ml.reading.standing import Values

# Of a lesson's prose: about 100 words, which leaves time for its formulas and code.
CHARACTERS_A_MINUTE = 620


def assemble(
    library: Library,
    evidence: Evidence,
    members: Values,
    query: str,
    drafts: Sequence[Draft],
    notes: Sequence[str],
) -> ReadingList:
    """`members` marks the subject's papers."""
    ids = {row: library.text("documents", "id", row) for draft in drafts for row in draft.picks}
    facts = (
        {each["id"]: each for each in library.snapshot.rows("documents", ids=list(ids.values()))}
        if ids
        else {}
    )
    steps, entries = [], []
    for number, draft in enumerate(drafts, 1):
        concept = None if draft.concept is None else library.text("concepts", "id", draft.concept)
        is_defined = draft.concept is not None and not draft.theme and draft.kind != "start"
        definition = library.text("concepts", "definition", draft.concept or 0) if is_defined else ""
        steps.append(
            Step(
                number,
                concept,
                draft.name,
                draft.kind,
                draft.reason,
                draft.needed_for,
                definition,
                draft.theme,
            )
        )
        for row, purpose in draft.picks.items():
            if (paper := facts.get(ids[row])) is None:
                raise out_of_date(ids[row])
            is_lesson = paper["role"] == "lesson"
            quoted = contribution(paper["title"] or "", paper["abstract"] or "", is_lesson)
            minutes = int(library.snapshot.corpus.array("documents", "length")[row]) / CHARACTERS_A_MINUTE
            entry = Entry(
                id=paper["id"],
                year=paper["year"],
                reason=f"{quoted} {purpose or evidence_for(library, evidence, members, row)}".strip(),
                step=number,
                authors=tuple(author["name"] for author in paper["authors"]),
                level=paper["level"],
                # Under two minutes, the atlas has only the lesson's summary.
                minutes=5 * max(round(minutes / 5), 1) if is_lesson and minutes > 2 else None,
                **{name: paper[name] or "" for name in ("title", "venue", "url", "doi", "role", "abstract")},
                **{name: library.text("documents", name, row) for name in ("booktitle", "pages", "book")},
            )
            entries.append(entry)
    return ReadingList(
        query,
        tuple(steps),
        tuple(entries),
        tuple(notes),
        tuple(absent_works(library, evidence, members, drafts)),
    )
