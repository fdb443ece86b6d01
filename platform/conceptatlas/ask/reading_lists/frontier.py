"""The concepts that could be a list's next prerequisite step, and what each is worth."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from conceptatlas.ask.reading_lists.dependencies import Dependencies
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.subject import Subject
from conceptatlas_ml.reading.title_wording import stems
from conceptatlas_ml.retrieval.postings import best

# A prerequisite of a prerequisite is worth this share of a direct one.
_PER_LINK = 0.6
# A link is not followed if it weighs under the first, and under the second's share of its concept's strongest.
_DOUBTFUL, _WEAKEST_LINK = 0.2, 0.35
# A concept that several others need gains this share of each lesser need.
_SHARED_NEED = 0.2
# What is left of a concept's worth for each chosen step that shares a word with it.
_SHARED_WORD = 0.6
# And of an indirect prerequisite's, if none of the subject's closest papers uses it.
_UNUSED = 0.5
_CLOSEST_PAPERS = 50
# Two names with a word in common are one step if the titles with one have the other this often.
_SAME_TITLES = 0.4


@dataclass
class _Need:
    # One for each link that leads to the concept.
    strengths: list[float]
    # The fewest links from the subject.
    distance: int


def _share_a_word(first: str, second: str) -> bool:
    return not stems(first.replace("-", " ")).isdisjoint(stems(second.replace("-", " ")))


class Frontier:
    """Concepts go by id."""

    def __init__(self, library: Library, dependencies: Dependencies, subject: Subject, depth: int) -> None:
        self._library, self._dependencies, self._depth = library, dependencies, depth
        self.row = cache(library.concept_row)
        closest = best(subject.relevance, _CLOSEST_PAPERS)
        self._used = set(library.by_document.gather(closest, subject.relevance[closest])[0].tolist())
        self._needs: dict[str, _Need] = {}
        self._taken: set[str] = set()
        self.restates = cache(self._restates)

    @property
    def waiting(self) -> list[str]:
        return [concept for concept in self._needs if concept not in self._taken]

    def offer(self, concept: str, strength: float, distance: int = 1) -> None:
        need = self._needs.setdefault(concept, _Need([], distance))
        need.strengths.append(strength)
        need.distance = min(need.distance, distance)

    def offer_prerequisites(self, concept: str, strength: float, distance: int = 1) -> None:
        links = self._dependencies.links_from([concept]) if distance <= self._depth else []
        for link in links:
            if link.weight >= min(_DOUBTFUL, _WEAKEST_LINK * links[0].weight):
                self.offer(link.prerequisite, strength * link.weight, distance)

    def rule_out(self, concept: str) -> None:
        self._taken.add(concept)

    def take(self, concept: str) -> None:
        """It gets a step, so its own prerequisites are now needed."""
        self.rule_out(concept)
        need = self._needs[concept]
        self.offer_prerequisites(concept, max(need.strengths) * _PER_LINK, need.distance + 1)

    def is_direct(self, concept: str) -> bool:
        return self._needs[concept].distance == 1

    def worth(self, concept: str, chosen: Iterable[str]) -> float:
        need, row, chosen = self._needs[concept], self.row(concept), list(chosen)
        if any(self._is_one_step(concept, other) for other in chosen):
            return 0.0
        *lesser, greatest = sorted(need.strengths)
        repeats = sum(not set(concept.split("-")).isdisjoint(other.split("-")) for other in chosen)
        # Near 1 for what many papers are about, and less for a term that they only use.
        titles = self._library.titles_with[row]
        substance = ((titles + 1) / (titles + 2 + len(self._library) / 1000)) ** 0.7
        in_use = 1 if need.distance == 1 or row in self._used else _UNUSED
        return float((greatest + _SHARED_NEED * sum(lesser)) * substance * in_use * _SHARED_WORD**repeats)

    def _is_one_step(self, first: str, second: str) -> bool:
        """Also if they share a word and are used alike: "parallel corpus", "parallel text"."""
        if self.restates(first, second) or self.restates(second, first):
            return True
        similar, rows = self._library.similar_concepts, (self.row(first), self.row(second))
        return _share_a_word(first, second) and (rows[0] in similar(rows[1]) or rows[1] in similar(rows[0]))

    def _restates(self, concept: str, other: str) -> bool:
        """Whether the papers on a concept are much those on the other: "coreference", "coreference resolution"."""
        if f"-{other}-" in f"-{concept}-":
            return True
        if not _share_a_word(concept, other):
            return False
        own, others = (self._library.titled(self.row(each)) for each in (concept, other))
        return bool(np.isin(own, others).sum() > _SAME_TITLES * len(own))
