"""Which prerequisites deserve a step of a list, and why each is there."""

import re
from dataclasses import dataclass

from conceptatlas.ask.reading_lists.assembly import Draft
from conceptatlas.ask.reading_lists.dependencies import Dependencies, Link, learning_order
from conceptatlas.ask.reading_lists.frontier import Frontier
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.reasons import listed
from conceptatlas.ask.reading_lists.relevance import forms_of
from conceptatlas.ask.reading_lists.selection import Pick
from conceptatlas.ask.reading_lists.subject import Subject, concept_subject
from conceptatlas.ask.reading_lists.teaching import FAIR, Offer, Teacher

# What is worth less than this share of the best prerequisite, divided by the number of papers, gets no step.
_LEAST_SHARE = 0.5
# One that is worth this share is a main one. It may take a poor lesson, and a note names it if it has no good one.
_MAIN_SHARE = 0.45
_POOR, _HOPELESS = 0.4, 0.12
# Where no paper teaches anything, as in a pile of research reports, this many steps get the closest paper.
_FEWEST_STEPS = 2
_MOST_NAMED = 4
_ENOUGH_LINKS, _MOST_KIN, _BORROWED = 5, 3, 0.7
_MOST_PAPERS_A_STEP = 2
_FOR_A_SPARE_SECOND_PAPER = 0.7
# An edge's reason ends in a sentence from some paper, which is too long here and may be later than `until`.
_QUOTATION = re.compile(r"(?<=”\.) In .+?: “.*”$", re.DOTALL)


@dataclass(frozen=True)
class Prerequisites:
    # By concept id, the most needed first. One of `subjects` or another of them needs each.
    steps: dict[str, list[Pick]]
    subjects: list[str]
    # The names of the main ones that no paper teaches, with or without a step, and of the others that got none.
    untaught: list[str]
    passed_over: list[str]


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
        anchors = _by_id(library, subject.anchors)
        self._typical: dict[str, float] = {}
        self._poorly_taught: list[str] = []
        if subject.paper is None and anchors.keys().isdisjoint(known):
            anchors = _kin(library, dependencies, subject) | anchors
            typical = _by_id(library, subject.typical)
            self._typical = {each: typical[each] for each in typical if each not in {*anchors, *known}}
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

    def choose(self, papers: int, most_steps: int, spare: int = 0) -> Prerequisites:
        """Only fair lessons may take the `spare` places. A place stays empty if no paper deserves it."""
        self._add_steps(papers, most_steps, _HOPELESS)
        if self._spent() < papers and self._typical:
            self._borrow_from_typical()
            self._add_steps(papers, most_steps, FAIR)
        self._add_steps(papers, min(most_steps, _FEWEST_STEPS), 0)
        self._add_steps(papers + spare, most_steps + spare, FAIR)
        self._add_second_papers(papers + spare, _FOR_A_SPARE_SECOND_PAPER)
        self._add_second_papers(papers, FAIR)
        return Prerequisites(self._steps, self._subjects, *self._left_out())

    def _borrow_from_typical(self) -> None:
        """What the best matches are about is part of the subject too, unless it is needed first."""
        frontier = self._frontier
        for concept, weight in self._typical.items():
            if concept not in self._steps and concept not in frontier.waiting:
                self._subjects.append(concept)
                frontier.rule_out(concept)
                frontier.offer_prerequisites(concept, _BORROWED * weight)

    def _add_steps(self, papers: int, most_steps: int, least_for_main: float) -> None:
        least_worth = _LEAST_SHARE * self._greatest / max(papers, 3)
        while (
            self._spent() < papers
            and len(self._steps) < most_steps
            and self._add_step(least_worth, least_for_main)
        ):
            pass

    def _add_second_papers(self, papers: int, least_chance: float) -> None:
        for concept, picks in self._steps.items():
            if self._spent() < papers and len(picks) < _MOST_PAPERS_A_STEP:
                offer = self._offer(concept)
                picks += [self._teacher.accept(offer)] if offer and offer.chance >= least_chance else []

    def _spent(self) -> int:
        return sum(map(len, self._steps.values()))

    def _add_step(self, least_worth: float, least_for_main: float) -> bool:
        worths = {concept: self._frontier.worth(concept, self._steps) for concept in self._frontier.waiting}
        best: tuple[str, Offer] | None = None
        best_value = 0.0
        for concept in sorted(worths, key=lambda each: (-worths[each], each)):
            # A chance is at most 1, so the rest need no lessons looked for.
            if worths[concept] <= best_value or worths[concept] < least_worth:
                break
            offer = self._offer(concept) if self._may_be_step(concept) else None
            least = least_for_main if worths[concept] >= _MAIN_SHARE * self._greatest else FAIR
            if offer and offer.chance >= least and worths[concept] * offer.chance > best_value:
                best, best_value = (concept, offer), worths[concept] * offer.chance
        if best:
            self._steps[best[0]] = [self._teacher.accept(best[1])]
            self._frontier.take(best[0])
            self._poorly_taught += [best[0]] if best[1].chance < _POOR else []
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
        return self._teacher.offer(self._frontier.row(concept), others)

    def _left_out(self) -> tuple[list[str], list[str]]:
        frontier = self._frontier
        named: list[str] = []
        for concept in sorted(frontier.waiting, key=lambda each: (-frontier.worth(each, self._steps), each)):
            is_main = frontier.worth(concept, [*self._steps, *named]) >= _MAIN_SHARE * self._greatest
            if is_main and frontier.is_direct(concept) and self._may_be_step(concept):
                named.append(concept)
        untaught: list[str] = []
        passed_over: list[str] = []
        for concept in (*self._poorly_taught, *named[:_MOST_NAMED]):
            name = self._library.text("concepts", "name", frontier.row(concept))
            if not self._teacher.is_taught(frontier.row(concept)):
                untaught.append(name)
            elif concept not in self._steps:
                passed_over.append(name)
        return untaught, passed_over


def prerequisite_drafts(
    library: Library, dependencies: Dependencies, subject: Subject, chosen: Prerequisites
) -> list[Draft]:
    """The steps in the order of learning. The subject's own step is taken to follow them."""
    anchors = _by_id(library, subject.anchors)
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
    """A broad subject has few prerequisites of its own, so it borrows those of its other forms and main branches."""
    concept = subject.concept
    if concept is None or len(dependencies.links_from(_by_id(library, subject.anchors))) >= _ENOUGH_LINKS:
        return {}
    titles = library.titles_with
    kin = {*forms_of(library, concept), *library.narrower_concepts(concept).tolist()}
    largest = sorted(kin, key=lambda row: (-titles[row], row))[:_MOST_KIN]
    return {
        library.text("concepts", "id", row): min(_BORROWED, (titles[row] / (titles[concept] + 1)) ** 0.3)
        for row in largest
        if titles[row] >= max(2, 0.03 * titles[concept])
        and library.corpus.column("concepts", "listed")[row].as_py()
    }


def _by_id(library: Library, weights: dict[int, float]) -> dict[str, float]:
    return {library.text("concepts", "id", row): weight for row, weight in weights.items()}
