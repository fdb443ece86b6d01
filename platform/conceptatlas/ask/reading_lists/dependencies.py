"""Walking DEPENDS_ON: which concepts come first, and in which order."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from math import prod

from conceptatlas.ask import facts
from conceptatlas.store.snapshot import Snapshot

# Each link may be wrong, so knowledge is not assumed all the way down.
_IMPLIED_DEPTH = 2


@dataclass(frozen=True)
class Link:
    """`concept` depends on `prerequisite`. Both are ids."""

    concept: str
    prerequisite: str
    weight: float
    reason: str
    is_required: bool = False


class Dependencies:
    """The part of the graph that one question has walked."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._links: dict[str, list[Link]] = {}
        self.levels: dict[str, float] = {}
        self.names: dict[str, str] = {}

    def links_from(self, concepts: Iterable[str]) -> list[Link]:
        wanted = list(concepts)
        # One lookup by id is many times quicker than a query for a list of ids.
        for concept in set(wanted) - self._links.keys():
            rows = facts.dependencies(self._snapshot, "prerequisites", concept)
            self._links[concept] = [
                Link(concept, row["id"], row["weight"], row["reason"], row["is_required"]) for row in rows
            ]
            self.levels |= {row["id"]: row["level"] or 0.0 for row in rows}
            self.names |= {row["id"]: row["name"] for row in rows}
        return [link for concept in wanted for link in self._links[concept]]

    def implied_by(self, known: set[str]) -> set[str]:
        """The concepts, and what someone who knows them must have learned on the way."""
        found, layer = set(known), known
        for _ in range(_IMPLIED_DEPTH):
            layer = {link.prerequisite for link in self.links_from(sorted(layer))} - found
            found |= layer
        return found

    def shortest_chain(self, goal: str, start: str) -> list[Link]:
        """The fewest links from the goal down to the start, and of those the strongest. Empty if none."""
        found = [row["ids"] for row in self._snapshot.rows("shortest_chains", goal=goal, start=start)]
        chains = (
            [
                link
                for one, other in pairwise(ids)
                for link in self.links_from([one])
                if link.prerequisite == other
            ]
            for ids in sorted(ids for ids in found if None not in ids)
        )
        return max(chains, key=lambda chain: prod(link.weight for link in chain), default=[])


def learning_order(concepts: Iterable[str], links: Iterable[Link], levels: dict[str, float]) -> list[str]:
    """Nothing before what it depends on, and else the most basic first.

    No concept has a lower level than its prerequisites, so this also keeps to chains that leave the list.
    A user's edge may close a cycle. The weakest learned link in that gives way.
    """
    waiting = sorted(concepts, key=lambda concept: (levels.get(concept, 1.0), concept))
    before: dict[str, set[str]] = {concept: set() for concept in waiting}
    for link in sorted(links, key=lambda each: (each.is_required, each.weight), reverse=True):
        if {link.concept, link.prerequisite} <= before.keys() and link.concept not in before[
            link.prerequisite
        ]:
            for concept, own in before.items():
                if link.concept in (concept, *own):
                    own |= {link.prerequisite, *before[link.prerequisite]}
    order = []
    while waiting:
        order.append(next(each for each in waiting if before[each].isdisjoint(waiting)))
        waiting.remove(order[-1])
    return order
