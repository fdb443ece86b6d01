"""The works that a list would hold if the atlas did: those that its subject, or one of its steps, rests on."""

from collections.abc import Sequence

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.drafts import Draft
from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.reading_lists.results import Absent
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best

# At most one for so many papers of the list; and each is cited by at least so many.
ONE_IN = 4


def of_subject(evidence: Evidence, members: Values, picked: list[int]) -> dict[int, str]:
    """A work must be cited by more of the subject's papers than most of the list's own are."""
    papers = evidence.papers
    usual = (
        np.median(np.bincount(papers.cited, members[papers.citing], len(members))[picked]) if picked else 0
    )
    return _most_cited(evidence, members, usual, max(len(picked) // ONE_IN, 1), "the subject's papers")


def of_step(library: Library, evidence: Evidence, step: Draft) -> dict[int, str]:
    """The work that the users of a prerequisite cite for it, if any."""
    users, citing = np.zeros(len(evidence.visible), bool), evidence.work_citations[0]
    if (concept := library.snapshot.corpus.row_of("concepts", step.concept or "")) is not None:
        users[evidence.papers.by_concept.of(concept)[0]] = True
    users &= evidence.visible
    least = len(np.unique(citing[users[citing]])) / ONE_IN
    return _most_cited(evidence, users, least, 1, f"the papers that use {step.name}")


def _most_cited(evidence: Evidence, group: Values, least: float, count: int, whose: str) -> dict[int, str]:
    citing, work = evidence.work_citations
    within, in_all = (np.bincount(work, each[citing]) for each in (group, evidence.visible))
    # What every subject cites, such as a statistics package, founds none.
    worth = (within >= max(least, ONE_IN - 1)) * within * np.sqrt(within / np.maximum(in_all, 1))
    return {int(row): f"Cited by {within[row]:,.0f} of {whose}." for row in best(worth, count)}


def described(library: Library, drafts: Sequence[Draft]) -> tuple[Absent, ...]:
    """Each work once, in the first step that wants it."""
    places: dict[str, tuple[str, int]] = {}
    for number, draft in enumerate(drafts, 1):
        for each, why in zip(
            facts.ids_of(library.snapshot, "works", draft.absent), draft.absent.values(), strict=True
        ):
            places.setdefault(each, (why, number))
    works = [
        Absent(
            reason=places[each["id"]][0],
            step=places[each["id"]][1],
            year=each["year"],
            authors=tuple(each["authors"] or ()),
            **{name: each[name] or "" for name in ("id", "title", "url", "doi")},
        )
        for each in (library.snapshot.rows("works", ids=list(places)) if places else [])
    ]
    return tuple(sorted(works, key=lambda each: (each.step, each.year or 0)))
