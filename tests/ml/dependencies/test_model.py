from dataclasses import replace

import numpy as np
import pytest

from conceptatlas_ml.dependencies.learned.model import FEATURE_LIMIT, Described, Model, shipped_model

# One statistic of each sort, and one hidden unit that is never on.
WEIGHTS = {
    **dict.fromkeys(("scale.rate", "scale.together", "scale.papers"), (1, 2)),
    **{"forward": [[1, 0, 0]], "backward": [[0, 0, 0]], "mutual": [[0, 1, 0]], "bias": [0, 0, -1]},
    **{"concept": np.zeros((2, 3)), "prerequisite": [[1, 0, 0], [0, 0, 0]], "output": [[9, 9]]},
    **{"names": [[1]], "level": [[-1, 0], [3, 0]], "level_bias": [0, -1], "level_output": [9]},
}
MODEL = Model({name: np.array(values, np.float32) for name, values in WEIGHTS.items()})


def described(rate, copies=1):
    forward, backward, mutual = (np.full(copies, value) for value in (rate, 1, -1))
    ends = np.zeros(copies, int), np.ones(copies, int)
    traits = {"papers": np.array([1, 3]), "unknown to the model": np.array([7, 7])}
    return Described(*ends, {"rate": forward}, {"rate": backward}, {"together": mutual}, traits, np.eye(2, 1))


@pytest.mark.parametrize("copies", [0, 1, 40_000])
def test_the_five_cases_share_one_chance(copies):
    odds = np.exp([0, 3, -1, 0, -1])
    assert np.allclose(MODEL.chances(described(5, copies)), np.tile(odds / odds.sum(), (copies, 1)))


def test_a_pair_and_its_reverse_get_the_same_chances_the_other_way_round():
    pair = described(5)
    reverse = replace(
        pair, source=pair.target, target=pair.source, forward=pair.backward, backward=pair.forward
    )
    assert MODEL.chances(reverse)[0, [0, 3, 4, 1, 2]] == pytest.approx(MODEL.chances(pair)[0])


def test_a_statistic_that_is_off_the_scale_is_limited():
    assert MODEL.chances(described(1e9)) == pytest.approx(MODEL.chances(described(1 + 2 * FEATURE_LIMIT)))


def test_a_level_comes_from_the_traits_and_the_name():
    assert MODEL.levels(described(0).traits, np.eye(2, 1)).tolist() == [3, -1]


def test_the_shipped_model_has_a_scale_for_each_input():
    weights = shipped_model().weights
    inputs = sum(len(weights[name]) for name in ("forward", "mutual", "concept")) - weights["names"].shape[1]
    assert sum(name.startswith("scale.") for name in weights) == inputs
