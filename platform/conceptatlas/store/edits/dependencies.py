"""The dependencies that a user requires or forbids, and the cycles that they must not close."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from conceptatlas.errors import InputError
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.edits.file import Edits
from conceptatlas.store.names import Names

log = logging.getLogger("conceptatlas")

DEFAULT_REASON = "Set by an edit."

# The rows of a concept and of its prerequisite.
Pair = tuple[int, int]


def dependency_settings(edits: Edits, corpus: Corpus) -> dict[str, Any]:
    """`required` and `forbidden`, by the ids that the edits' names have now."""
    names = Names(corpus)
    reasons: dict[Pair, str | None] = {}
    for edit in edits.edits:
        if edit.action not in ("require", "forbid"):
            continue
        concept, prerequisite = map(names.find_concept, edit.arguments[:2])
        if concept is None or prerequisite is None:
            log.warning(f"The edit `{edit}` names a concept that the atlas does not hold now.")
        elif concept != prerequisite:  # A merge makes them one.
            reason = (*edit.arguments, DEFAULT_REASON)[2]
            reasons[concept, prerequisite] = reason if edit.action == "require" else None
    required = [pair for pair, reason in reasons.items() if reason]
    refuse_cycles(corpus, required, (), "Undo one of those edits first.")

    def ids(pair: Pair) -> list[str]:
        return [corpus.column("concepts", "id")[row].as_py() for row in pair]

    return {
        "required": [[*ids(pair), reasons[pair]] for pair in required],
        "forbidden": [ids(pair) for pair, reason in reasons.items() if not reason],
    }


def refuse_cycles(corpus: Corpus, new: Sequence[Pair], others: ArrayLike, advice: str) -> None:
    """Shows the shortest cycle that one of the new dependencies closes."""
    graph = Needs(np.concatenate([np.reshape(each, (-1, 2)) for each in (others, new)]))
    for concept, prerequisite in new:
        if chain := graph.shortest_chain(prerequisite, concept):
            names = corpus.column("concepts", "name").take([concept, *chain]).to_pylist()
            raise InputError(
                f"That would close a cycle, in which each needs the next: {' -> '.join(names)}. {advice}"
            )


class Needs:
    """A search of our own, since importing a graph library would take a quarter of an edit's time."""

    def __init__(self, pairs: ArrayLike) -> None:
        concepts, prerequisites = np.asarray(pairs, np.int64).T
        order = np.argsort(concepts, kind="stable")
        self._concepts, self._prerequisites = concepts[order], prerequisites[order]
        self._added: defaultdict[int, list[int]] = defaultdict(list)

    def add(self, concept: int, prerequisite: int) -> None:
        self._added[concept].append(prerequisite)

    def shortest_chain(self, start: int, goal: int) -> list[int]:
        """With both ends. Empty if there is none."""
        chains, waiting = {start: [start]}, [start]
        for concept in waiting:
            own = self._prerequisites[slice(*self._concepts.searchsorted([concept, concept + 1]))]
            for prerequisite in own.tolist() + self._added[concept]:
                if prerequisite not in chains:
                    chains[prerequisite] = [*chains[concept], prerequisite]
                    waiting.append(prerequisite)
        return chains.get(goal, [])
