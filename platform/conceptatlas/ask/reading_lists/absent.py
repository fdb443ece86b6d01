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


def absent_works(
    library: Library, evidence: Evidence, members: Values, drafts: Sequence[Draft]
) -> list[Absent]:
    """`members` marks the subject's papers. A work must be cited more than most of the list's own papers are."""
    papers, (citing, work) = evidence.papers, evidence.work_citations
    own = [number for number, draft in enumerate(drafts, 1) if draft.kind == "subject"]
    if not len(citing) or not own:
        return []
    in_all = np.bincount(work, evidence.visible[citing])

    def most_cited(group: Values, least: float, count: int) -> dict[int, int]:
        within = np.bincount(work, group[citing], len(in_all))
        # What every subject cites, such as a statistics package, founds none.
        worth = (within >= max(least, ONE_IN - 1)) * within * np.sqrt(within / np.maximum(in_all, 1))
        return {int(row): int(within[row]) for row in best(worth, count)}

    picked = [row for number in own for row in drafts[number - 1].picks]
    usual = (
        np.median(np.bincount(papers.cited, members[papers.citing], len(members))[picked]) if picked else 0
    )
    found = {
        row: (own[0], f"Cited by {count:,} of the subject's papers.")
        for row, count in most_cited(members, usual, max(len(picked) // ONE_IN, 1)).items()
    }
    for number, draft in enumerate(drafts, 1):
        if draft.kind == "prerequisite" and not draft.picks:
            if (concept := library.snapshot.corpus.row_of("concepts", draft.concept or "")) is None:
                continue
            users = np.isin(np.arange(len(members)), papers.by_concept.of(concept)[0]) & evidence.visible
            for row, count in most_cited(
                users, np.count_nonzero(users[np.unique(citing)]) / ONE_IN, 1
            ).items():
                found.setdefault(row, (number, f"Cited by {count:,} of the papers that use {draft.name}."))
    places = dict(zip(facts.ids_of(library.snapshot, "works", found), found.values(), strict=True))
    works = [
        Absent(
            each["id"],
            each["title"] or "",
            each["year"],
            places[each["id"]][1],
            places[each["id"]][0],
            tuple(each["authors"] or ()),
            each["url"] or "",
            each["doi"] or "",
        )
        for each in (library.snapshot.rows("works", ids=list(places)) if places else [])
    ]
    return sorted(works, key=lambda each: (each.step, each.year or 0))
