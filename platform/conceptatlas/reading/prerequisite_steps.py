"""Which prerequisites deserve a step of a list, and why each is there."""

import re
from dataclasses import dataclass

from conceptatlas.reading.assembly import Draft
from conceptatlas.reading.dependencies import Dependencies, Link, learning_order
from conceptatlas.reading.frontier import Frontier
from conceptatlas.reading.library import Library
from conceptatlas.reading.reasons import listed
from conceptatlas.reading.relevance import forms_of
from conceptatlas.reading.selection import Pick
from conceptatlas.reading.subject import Subject, concept_subject
from conceptatlas.reading.teaching import FAIR, Offer, Teacher

# What is worth less than this share of the best prerequisite, divided by the number of papers, gets no step.
_LEAST_SHARE = 0.5
# One that is worth this share is named, even if no paper teaches it.
_NAMED_SHARE = 0.5
_MOST_NAMED = 3
_POOR = 0.45
_ENOUGH_LINKS, _MOST_KIN, _BORROWED = 5, 3, 0.7
_MOST_PAPERS_A_STEP = 2
_FOR_A_SECOND_PAPER = 0.7
# An edge's reason ends in a sentence from some paper, which is too long here and may be later than `until`.
_QUOTATION = re.compile(r"(?<=”\.) In .+?: “.*”$", re.DOTALL)


@dataclass(frozen=True)
class Prerequisites:
    # By concept id, the most needed first. One of `subjects` or another of them needs each.
    steps: dict[str, list[Pick]]
    subjects: list[str]
    # The names of those that the reader needs, with or without a step, and that no paper teaches well.
    untaught: list[str]


class StepChooser:
    """Spends a number of papers where both the need and the chance of a good lesson are greatest."""

    def __init__(
        self,
        library: Library,
        dependencies: Dependencies,
        teacher: Teacher,
        subject: Subject,
        *,
        known: set[str],
        learned: set[str],
        depth: int,
    ) -> None:
        """Neither a `known` nor a `learned` concept gets a step, but a learned subject keeps its prerequisites."""
        self._library, self._dependencies, self._teacher = library, dependencies, teacher
        self._known, self._steps = known | learned, dict[str, list[Pick]]()
        self._frontier = frontier = Frontier(library, dependencies, subject, depth)
        anchors = _anchor_ids(library, subject)
        if subject.paper is None and anchors.keys().isdisjoint(known):
            anchors = _kin(library, dependencies, subject) | anchors
        # A paper's concepts come before it, while those of any other query are its subject.
        self._subjects = [] if subject.paper is not None else sorted(anchors)
        for concept, weight in anchors.items():
            if subject.paper is not None:
                frontier.offer(concept, weight)
            else:
                frontier.rule_out(concept)
                if concept not in known:
                    frontier.offer_prerequisites(concept, weight)
        self._greatest = max((frontier.worth(concept, ()) for concept in frontier.waiting), default=0)
        self._best_chance: dict[str, float] = {}

    def choose(self, papers: int, most_steps: int, spare: int = 0) -> Prerequisites:
        """Poor lessons only fill what fair ones leave of `papers`. Fair ones may take `spare` places more."""
        self._spend(papers + spare, most_steps + spare, FAIR, _FOR_A_SECOND_PAPER)
        self._spend(papers, most_steps, 0, 0)
        return Prerequisites(self._steps, self._subjects, self._untaught())

    def _spend(self, papers: int, most_steps: int, least_chance: float, for_a_second: float) -> None:
        least_worth = _LEAST_SHARE * self._greatest / max(papers, 3)
        while (
            self._spent() < papers
            and len(self._steps) < most_steps
            and self._add_step(least_worth, least_chance)
        ):
            pass
        for concept, picks in self._steps.items():
            if self._spent() < papers and len(picks) < _MOST_PAPERS_A_STEP:
                offer = self._offer(concept)
                picks += [self._teacher.accept(offer)] if offer and offer.chance >= for_a_second else []

    def _spent(self) -> int:
        return sum(map(len, self._steps.values()))

    def _add_step(self, least_worth: float, least_chance: float) -> bool:
        worths = {concept: self._frontier.worth(concept, self._steps) for concept in self._frontier.waiting}
        best: tuple[str, Offer] | None = None
        best_value = 0.0
        for concept in sorted(worths, key=lambda each: (-worths[each], each)):
            # A chance is at most 1, so the rest need no lessons looked for.
            if worths[concept] <= best_value or worths[concept] < least_worth:
                break
            offer = self._offer(concept) if self._may_be_step(concept) else None
            if offer and offer.chance >= least_chance and worths[concept] * offer.chance > best_value:
                best, best_value = (concept, offer), worths[concept] * offer.chance
        if best:
            self._steps[best[0]] = [self._teacher.accept(best[1])]
            self._frontier.take(best[0])
        return best is not None

    def _may_be_step(self, concept: str) -> bool:
        if concept in self._known or any(self._frontier.restates(concept, each) for each in self._subjects):
            return False
        # What builds on one part of the subject cannot come before the subject.
        return all(
            link.prerequisite not in self._subjects for link in self._dependencies.links_from([concept])
        )

    def _offer(self, concept: str) -> Offer | None:
        others = [self._frontier.row(other) for other in self._frontier.waiting if other != concept]
        offer = self._teacher.offer(self._frontier.row(concept), others)
        self._best_chance[concept] = max(self._best_chance.get(concept, 0), offer.chance if offer else 0)
        return offer

    def _untaught(self) -> list[str]:
        frontier = self._frontier
        poor = [
            concept
            for concept, chance in self._best_chance.items()
            if chance < _POOR and not self._teacher.is_taught(frontier.row(concept))
        ]
        left_out = [
            concept
            for concept in poor
            if concept not in self._steps
            and frontier.is_direct(concept)
            and frontier.worth(concept, self._steps) >= _NAMED_SHARE * self._greatest
        ]
        concepts = [concept for concept in self._steps if concept in poor] + left_out[:_MOST_NAMED]
        return [self._library.text("concepts", "name", frontier.row(concept)) for concept in concepts]


def prerequisite_drafts(
    library: Library, dependencies: Dependencies, subject: Subject, chosen: Prerequisites
) -> list[Draft]:
    """The steps in the order of learning. The subject's own step is taken to follow them."""
    anchors = _anchor_ids(library, subject)
    links = dependencies.links_from([*chosen.steps, *chosen.subjects])
    step_of = {pick.row: concept for concept, picks in chosen.steps.items() for pick in picks}
    cites = {(step_of[citing], step_of[cited]) for citing, cited in library.citations_among(list(step_of))}
    order = learning_order(chosen.steps, links, dependencies.levels, cites)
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
        drafts.append(Draft(own, "prerequisite", reason, chosen.steps[concept], tuple(sorted(needed_for))))
    return drafts


def why_needed(library: Library, links: list[Link]) -> str:
    """What needs a concept, and the evidence for the first of these links."""
    names = [library.text("concepts", "name", library.concept_row(link.concept)) for link in links[:3]]
    return f"Needed for {listed(names)}. {_QUOTATION.sub('', links[0].reason)}".strip() if links else ""


def _kin(library: Library, dependencies: Dependencies, subject: Subject) -> dict[str, float]:
    """A broad subject has few prerequisites of its own, so it borrows those of its kin.

    A concept's kin are its other forms and main branches. Those of keywords are what their best matches are about.
    """
    if len(dependencies.links_from(_anchor_ids(library, subject))) >= _ENOUGH_LINKS:
        return {}
    if (concept := subject.concept) is None:
        return {
            library.text("concepts", "id", row): _BORROWED * weight for row, weight in subject.typical.items()
        }
    titles = library.titles_with
    kin = {*forms_of(library, concept), *library.narrower_concepts(concept).tolist()}
    largest = sorted(kin, key=lambda row: (-titles[row], row))[:_MOST_KIN]
    return {
        library.text("concepts", "id", row): min(_BORROWED, (titles[row] / (titles[concept] + 1)) ** 0.3)
        for row in largest
        if titles[row] >= max(2, 0.03 * titles[concept])
        and library.corpus.column("concepts", "listed")[row].as_py()
    }


def _anchor_ids(library: Library, subject: Subject) -> dict[str, float]:
    return {library.text("concepts", "id", row): weight for row, weight in subject.anchors.items()}
