"""Which prerequisites deserve a step of a list, and why each is there."""

import re
from collections.abc import Callable

from conceptatlas.reading.assembly import Draft
from conceptatlas.reading.dependencies import Dependencies, Link, learning_order
from conceptatlas.reading.library import Library
from conceptatlas.reading.reasons import listed
from conceptatlas.reading.selection import Pick
from conceptatlas.reading.subject import Subject, concept_subject

# A prerequisite of a prerequisite is worth this share of a direct one.
_PER_LINK = 0.7
# What is worth less than this share of the best prerequisite gets no step.
_LEAST_SHARE = 0.25
# A concept that several others need gains this share of each lesser need.
_SHARED_NEED = 0.3
# An edge's reason ends in a sentence from some paper, which is too long here and may be later than `until`.
_QUOTATION = re.compile(r"(?<=”\.) In .+?: “.*”$", re.DOTALL)


def choose_prerequisites(
    library: Library,
    dependencies: Dependencies,
    subject: Subject,
    *,
    known: set[str],
    skipped: set[int],
    depth: int,
    most: int,
    teach: Callable[[int, Subject], list[Pick]],
) -> dict[str, list[Pick]]:
    """Concept ids, the most needed first, each with a paper. The subject or another of them needs each."""
    anchors = _anchor_ids(library, subject)
    # Each concept's worth, and its number of links from the subject.
    waiting: dict[str, tuple[float, int]] = {}
    passed: set[str] = set()

    def offer(concept: str, worth: float, distance: int) -> None:
        for link in dependencies.links_from([concept]) if distance <= depth and concept not in known else []:
            if link.prerequisite not in passed:
                before, nearest = waiting.get(link.prerequisite, (0.0, distance))
                lesser, greater = sorted((before, worth * link.weight))
                waiting[link.prerequisite] = (greater + _SHARED_NEED * lesser, min(nearest, distance))

    if subject.paper is None:
        passed |= anchors.keys()
        dependencies.links_from(anchors)
        for concept, weight in anchors.items():
            offer(concept, weight, 1)
    else:
        waiting |= {concept: (weight, 1) for concept, weight in anchors.items()}

    chosen: dict[str, list[Pick]] = {}
    least = _LEAST_SHARE * max((worth for worth, _ in waiting.values()), default=0)
    while waiting and len(chosen) < most:
        concept = min(waiting, key=lambda each: (-waiting[each][0], each))
        worth, distance = waiting.pop(concept)
        passed.add(concept)
        row = library.concept_row(concept)
        if worth < least or concept in known or row in skipped:
            continue
        # What builds on one part of the subject cannot come before the subject.
        builds_on_subject = any(link.prerequisite in anchors for link in dependencies.links_from([concept]))
        if (subject.paper is not None or not builds_on_subject) and (picks := teach(row, subject)):
            chosen[concept] = picks
            offer(concept, worth * _PER_LINK, distance + 1)
    return chosen


def prerequisite_drafts(
    library: Library, dependencies: Dependencies, subject: Subject, chosen: dict[str, list[Pick]]
) -> list[Draft]:
    """The steps in the order of learning. The subject's own step is taken to follow them."""
    anchors = _anchor_ids(library, subject)
    links = dependencies.links_from(dict.fromkeys([*chosen, *(anchors if subject.paper is None else ())]))
    order = learning_order(chosen, links, dependencies.levels)
    last = len(order) + 1
    numbers = {concept: number for number, concept in enumerate(order, 1)}
    drafts = []
    for concept in order:
        needs = sorted(
            (link for link in links if link.prerequisite == concept), key=lambda link: -link.weight
        )
        needed_for = {numbers.get(link.concept, last) for link in needs}
        reason = why_needed(library, needs)
        if subject.paper is not None and concept in anchors:
            needed_for.add(last)
            reason = f"One of the main concepts of the paper that you asked about. {reason}".strip()
        own = concept_subject(library, library.concept_row(concept))
        drafts.append(Draft(own, "prerequisite", reason, chosen[concept], tuple(sorted(needed_for))))
    return drafts


def why_needed(library: Library, links: list[Link]) -> str:
    """What needs a concept, and the evidence for the first of these links."""
    names = [library.text("concepts", "name", library.concept_row(link.concept)) for link in links]
    return f"Needed for {listed(names)}. {_QUOTATION.sub('', links[0].reason)}".strip() if links else ""


def _anchor_ids(library: Library, subject: Subject) -> dict[str, float]:
    return {library.text("concepts", "id", row): weight for row, weight in subject.anchors.items()}
