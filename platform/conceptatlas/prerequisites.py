"""What to learn before a concept, and the model's score for any pair of concepts."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from conceptatlas.results import Prerequisite
from conceptatlas.snapshot import Snapshot

if TYPE_CHECKING:
    from conceptatlas_ml.dependencies.features import Statistics


def prerequisites(snapshot: Snapshot, name: str) -> list[Prerequisite]:
    """Best first."""
    rows = snapshot.rows("prerequisites", id=snapshot.names.concept_id(name))
    return [Prerequisite(row["id"], row["name"], row["weight"], row["reason"], row["method"]) for row in rows]


def dependency_scores(snapshot: Snapshot, pairs: Sequence[tuple[str, str]]) -> list[float | None]:
    """For each (prerequisite, concept), from 0 to 1; None where a name is unknown."""
    from conceptatlas_ml.dependencies.edges import Edges
    from conceptatlas_ml.dependencies.model import shipped_model

    rows = {name: snapshot.names.find_concept(name) for name in {name for pair in pairs for name in pair}}
    known = [number for number, pair in enumerate(pairs) if all(rows[name] is not None for name in pair)]
    scores: list[float | None] = [None] * len(pairs)
    if known:
        target, source = np.array([[rows[name] for name in pairs[number]] for number in known]).T
        features = snapshot.load(load_statistics).remote_features(Edges(source, target, np.ones(len(known))))
        for number, score in zip(known, shipped_model().needed.probability(features).tolist(), strict=True):
            scores[number] = score
    return scores


def load_statistics(snapshot: Snapshot) -> "Statistics":
    from conceptatlas.concept_usage import concept_usage, is_english
    from conceptatlas_ml.dependencies.cues import Phrasing
    from conceptatlas_ml.dependencies.features import Statistics

    phrasing = Phrasing.from_arrays(snapshot.artifacts["concept_relations"].arrays("phrasing"))
    return Statistics(concept_usage(snapshot.corpus, is_english(snapshot.corpus), phrasing))
