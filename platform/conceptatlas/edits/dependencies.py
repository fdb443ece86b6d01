"""The dependencies that a user requires or forbids, and the cycles that they must not close."""

import logging
from collections import deque
from collections.abc import Iterable
from typing import Any

from conceptatlas.corpus import Corpus
from conceptatlas.edits.file import Edits
from conceptatlas.errors import InputError
from conceptatlas.names import Names

log = logging.getLogger("conceptatlas")

DEFAULT_REASON = "Set by an edit."


def dependency_settings(edits: Edits, corpus: Corpus) -> dict[str, Any]:
    """`required` and `forbidden`, by the ids that the edits' names have now."""
    names = Names(corpus)
    reasons: dict[tuple[int, int], str | None] = {}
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
    for concept, prerequisite in required:
        if chain := shortest_chain(required, prerequisite, concept):
            raise cycle_error(corpus, [concept, *chain], "Undo one of those edits first.")

    def ids(pair: tuple[int, int]) -> list[str]:
        return [corpus.column("concepts", "id")[row].as_py() for row in pair]

    return {
        "required": [[*ids(pair), reasons[pair]] for pair in required],
        "forbidden": [ids(pair) for pair, reason in reasons.items() if not reason],
    }


def shortest_chain(edges: Iterable[tuple[int, int]], start: int, goal: int) -> list[int]:
    """The nodes from `start` to `goal` along the edges; empty if there is no way."""
    onward: dict[int, list[int]] = {}
    for source, target in edges:
        onward.setdefault(source, []).append(target)
    came_from = {start: start}
    frontier = deque([start])
    while frontier and goal not in came_from:
        node = frontier.popleft()
        for target in onward.get(node, ()):
            if target not in came_from:
                came_from[target] = node
                frontier.append(target)
    chain = [goal] if goal in came_from else []
    while chain and chain[-1] != start:
        chain.append(came_from[chain[-1]])
    return chain[::-1]


def cycle_error(corpus: Corpus, cycle: list[int], advice: str) -> InputError:
    names = corpus.column("concepts", "name").take(cycle).to_pylist()
    return InputError(
        f"That would close a cycle, in which each needs the next: {' -> '.join(names)}. {advice}"
    )
