import numpy as np

from conceptatlas_ml.dependencies.edges import Edges
from conceptatlas_ml.dependencies.repeats import without_repeats
from conceptatlas_ml.dependencies.wordforms import Wordforms


def test_prerequisites_name_each_thing_once():
    proposed = {
        "pretrained-transformer": (10, 0.9),
        "transformer": (900, 0.3),
        "neural-network": (900, 0.8),
        "recurrent-neural-network": (400, 0.7),
        "attention-mechanism": (300, 0.6),
        "attention": (900, 0.5),
        "dependency-parsing": (300, 0.4),
        "dependency-parser": (300, 0.2),
    }
    ids = [*proposed, "bert"]
    papers, weights = np.array(list(proposed.values())).T
    edges = Edges(np.full(8, 8), np.arange(8), weights)
    kept = without_repeats(edges, Wordforms(ids), np.append(papers, 500))
    assert {ids[target]: weight for target, weight in zip(kept.target, kept.weight, strict=True)} == {
        "transformer": 0.9,
        "neural-network": 0.8,
        "recurrent-neural-network": 0.7,
        "attention-mechanism": 0.6,
        "dependency-parsing": 0.4,
    }
