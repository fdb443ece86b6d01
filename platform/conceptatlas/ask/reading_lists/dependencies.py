"""Walking DEPENDS_ON: which concepts come first, and in which order."""

from collections.abc import Iterable
from dataclasses import dataclass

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

    def links_from(self, concepts: Iterable[str]) -> list[Link]:
        wanted = list(concepts)
        # One lookup by id is many times quicker than a query for a list of ids.
        for concept in set(wanted) - self._links.keys():
            rows = self._snapshot.rows("prerequisites", id=concept)
            self._links[concept] = [
                Link(concept, row["id"], row["weight"], row["reason"] or "", row["method"] == "edit")
                for row in rows
            ]
            self.levels |= {row["id"]: row["level"] or 0.0 for row in rows}
        return [link for concept in wanted for link in self._links[concept]]

    def implied_by(self, known: set[str]) -> set[str]:
        """The concepts, and what someone who knows them must have learned on the way."""
        found, layer = set(known), known
        for _ in range(_IMPLIED_DEPTH):
            layer = {link.prerequisite for link in self.links_from(sorted(layer))} - found
            found |= layer
        return found

    def shortest_chain(self, goal: str, start: str, depth: int) -> list[Link]:
        """The fewest links from the goal down to the start, and of those the strongest. Empty if none."""
        chains: dict[str, tuple[float, list[Link]]] = {goal: (1.0, [])}
        seen = {goal}
        for _ in range(depth):
            longer: dict[str, tuple[float, list[Link]]] = {}
            for link in self.links_from(sorted(chains)):
                strength = chains[link.concept][0] * link.weight
                if link.prerequisite not in seen and strength > longer.get(link.prerequisite, (0.0, []))[0]:
                    longer[link.prerequisite] = (strength, [*chains[link.concept][1], link])
            if start in longer:
                return longer[start][1]
            chains = longer
            seen |= longer.keys()
        return []


def learning_order(
    concepts: Iterable[str],
    links: Iterable[Link],
    levels: dict[str, float],
) -> list[str]:
    """Nothing before what it depends on, and else the most basic first.

    No concept has a lower level than its prerequisites, so this also keeps to chains that leave the list.
    """
    waiting = sorted(concepts, key=lambda concept: (levels.get(concept, 1.0), concept))
    needs = {(link.concept, link.prerequisite) for link in links}
    order = []
    while waiting:
        order.append(next(each for each in waiting if not any((each, other) in needs for other in waiting)))
        waiting.remove(order[-1])
    return order
