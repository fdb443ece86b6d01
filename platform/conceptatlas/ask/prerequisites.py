"""What to learn before a concept, and the model's score for any pair of concepts."""

from collections.abc import Sequence

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.results import Prerequisite
from conceptatlas.errors import InputError
from conceptatlas.store.snapshot import Snapshot


def prerequisites(snapshot: Snapshot, name: str) -> list[Prerequisite]:
    """Best first."""
    rows = facts.dependencies(snapshot, "prerequisites", snapshot.names.concept_id(name))
    return [Prerequisite(row["id"], row["name"], row["weight"], row["reason"], row["method"]) for row in rows]


def dependency_scores(snapshot: Snapshot, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
    """For each (prerequisite, concept), from 0 to 1; None where a name is unknown."""
    # These import scipy, which other questions do without.
    from conceptatlas.ask.pair_scores import PairScores
    from conceptatlas_ml.dependencies.edges import Edges

    for number, pair in enumerate(pairs, start=1):
        if isinstance(pair, str) or len(pair) != 2 or not all(isinstance(name, str) for name in pair):
            raise InputError(f"Pair {number} is {pair!r:.80}; it must be two names: (prerequisite, concept).")
    rows = {name: snapshot.names.find_concept(name) for name in {name for pair in pairs for name in pair}}
    known = [number for number, pair in enumerate(pairs) if all(rows[name] is not None for name in pair)]
    scores: list[float | None] = [None] * len(pairs)
    if known:
        target, source = np.array([[rows[name] for name in pairs[number]] for number in known]).T
        found = snapshot.load(PairScores).of(Edges(source, target, np.ones(len(known))))
        for number, score in zip(known, found.tolist(), strict=True):
            scores[number] = score
    return scores
