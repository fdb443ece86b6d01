"""Which prerequisites deserve a step of a list, and why each is there."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

from conceptatlas.reading.assembly import Draft
from conceptatlas.reading.dependencies import Dependencies, Link, learning_order
from conceptatlas.reading.library import Library
from conceptatlas.reading.reasons import listed
from conceptatlas.reading.selection import Pick
from conceptatlas.reading.subject import Subject, concept_subject
from conceptatlas_ml.retrieval.postings import best

# A prerequisite of a prerequisite is worth this share of a direct one.
_PER_LINK = 0.6
# What is worth less than this share of the best prerequisite gets no step.
_LEAST_SHARE = 0.15
# A link that is weaker than this share of its concept's strongest is not followed.
_WEAKEST_LINK = 0.3
# A concept that several others need gains this share of each lesser need.
_SHARED_NEED = 0.2
# What is left of a concept's worth for each chosen step that shares a word with it.
_SHARED_WORD = 0.6
# And of an indirect prerequisite's, if none of the subject's closest papers uses it.
_UNUSED = 0.5
_CLOSEST_PAPERS = 50
# An edge's reason ends in a sentence from some paper, which is too long here and may be later than `until`.
_QUOTATION = re.compile(r"(?<=”\.) In .+?: “.*”$", re.DOTALL)


@dataclass
class _Need:
    # One for each link that leads to the concept.
    strengths: list[float]
    # The fewest links from the subject.
    distance: int


class _Frontier:
    """The concepts that could be the next step."""

    def __init__(self, library: Library, dependencies: Dependencies, subject: Subject, depth: int) -> None:
        self.waiting: dict[str, _Need] = {}
        self.passed: set[str] = set()
        self._library, self._dependencies, self._depth = library, dependencies, depth
        self._row = cache(library.concept_row)
        closest = best(subject.relevance, _CLOSEST_PAPERS)
        self._used = set(library.by_document.gather(closest, subject.relevance[closest])[0].tolist())

    def offer_prerequisites(self, concept: str, strength: float, distance: int) -> None:
        links = self._dependencies.links_from([concept]) if distance <= self._depth else []
        for link in links:
            if link.weight >= _WEAKEST_LINK * links[0].weight and link.prerequisite not in self.passed:
                need = self.waiting.setdefault(link.prerequisite, _Need([], distance))
                need.strengths.append(strength * link.weight)
                need.distance = min(need.distance, distance)

    def worth(self, concept: str, chosen: Iterable[str]) -> float:
        need, row = self.waiting[concept], self._row(concept)
        *lesser, greatest = sorted(need.strengths)
        repeats = sum(not set(concept.split("-")).isdisjoint(other.split("-")) for other in chosen)
        # Near 1 for what many papers are about, and less for a term that they only use.
        titles = self._library.titles_with[row]
        substance = ((titles + 1) / (titles + 2 + len(self._library) / 1000)) ** 0.7
        in_use = 1 if need.distance == 1 or row in self._used else _UNUSED
        return float((greatest + _SHARED_NEED * sum(lesser)) * substance * in_use * _SHARED_WORD**repeats)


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
    frontier = _Frontier(library, dependencies, subject, depth)
    if subject.paper is None:
        frontier.passed |= anchors.keys()
        for concept in sorted(anchors.keys() - known):
            frontier.offer_prerequisites(concept, anchors[concept], 1)
    else:
        frontier.waiting |= {concept: _Need([weight], 1) for concept, weight in anchors.items()}

    chosen: dict[str, list[Pick]] = {}
    least = _LEAST_SHARE * max((frontier.worth(concept, ()) for concept in frontier.waiting), default=0)
    while frontier.waiting and len(chosen) < most:
        concept = min(frontier.waiting, key=lambda each: (-frontier.worth(each, chosen), each))
        if frontier.worth(concept, chosen) < least:
            break
        need, row = frontier.waiting.pop(concept), library.concept_row(concept)
        frontier.passed.add(concept)
        if concept in known or row in skipped:
            continue
        # What builds on one part of the subject cannot come before the subject.
        builds_on_subject = any(link.prerequisite in anchors for link in dependencies.links_from([concept]))
        if (subject.paper is not None or not builds_on_subject) and (picks := teach(row, subject)):
            chosen[concept] = picks
            frontier.offer_prerequisites(concept, max(need.strengths) * _PER_LINK, need.distance + 1)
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
        needs = [link for link in links if link.prerequisite == concept]
        needs.sort(key=lambda link: (link.concept not in anchors, -link.weight))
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
    names = [library.text("concepts", "name", library.concept_row(link.concept)) for link in links[:3]]
    return f"Needed for {listed(names)}. {_QUOTATION.sub('', links[0].reason)}".strip() if links else ""


def _anchor_ids(library: Library, subject: Subject) -> dict[str, float]:
    return {library.text("concepts", "id", row): weight for row, weight in subject.anchors.items()}
