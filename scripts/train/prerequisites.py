"""Fit the prerequisite model that ships in `conceptatlas_ml/dependencies/learned/weights`.

    python -m scripts.train.prerequisites DATA_FOLDER ATLASES_FOLDER

The folder holds the atlases `plain` (acl), `rich` (with acl-extra and both books), `ml` (ml-papers with d2l-en),
`book` (d2l-en), `arxiv` (arxiv_cs6) and `example` (the demo).
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save_file

from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.dependencies.edges import Mask
from conceptatlas_ml.dependencies.learned.model import WEIGHTS, Model, level_of, log_odds
from scripts.train.prerequisite_examples import (
    ATLASES,
    CASES,
    FITTED_SETS,
    NEEDED,
    RIGHT,
    Examples,
    examples_in,
)

HIDDEN, NAME_DIMENSIONS = 32, 4
STEPS, BATCH, LEARNING_RATE = 1200, 512, 0.01
PENALTY = 0.001
# Only the true pairs teach levels, and they are few.
LEVEL_WEIGHT = 3
# Names are hidden this often, since the labels are about computing and a user's names may be about anything.
NAMES_HIDDEN = 0.4
# A small library has few labelled pairs, and would count for nothing beside the Anthology.
SIZE_MATTERS = 0.5
OF_ORIGIN = {"read": 1.0, "unread": 0.6, "implied": 0.3, "lecturebank": 1.0, "metacademy": 0.5}


def _scales(examples: Sequence[Examples]) -> dict[str, Any]:
    columns: dict[str, list[Any]] = {}
    for pairs in (each.described for each in examples):
        traits = {name: values[pairs.target] for name, values in pairs.traits.items()}
        for name, values in (pairs.forward | pairs.mutual | traits).items():
            columns.setdefault(name, []).append(values.astype(np.float32))
    joined = {name: np.concatenate(parts) for name, parts in columns.items()}
    return {
        f"scale.{name}": np.array([values.mean(), max(values.std(), 0.1)], np.float32)
        for name, values in joined.items()
        if values.any()
    }


def _columns(scaler: Model, examples: Examples, kept: Mask) -> list[Any]:
    pairs, traits = examples.described, scaler.standardised(examples.described.traits)
    weights = examples.weights * [OF_ORIGIN[origin] for origin in examples.origins.tolist()]
    columns = [
        *map(scaler.standardised, (pairs.forward, pairs.backward, pairs.mutual)),
        *(each[end] for each in (traits, pairs.meanings) for end in (pairs.source, pairs.target)),
        # Only labels of our own teach the model words.
        ~np.isin(examples.origins, list(FITTED_SETS))[:, None],
        examples.verdicts,
        weights * weights.sum() ** (SIZE_MATTERS - 1),
    ]
    return [column[kept] for column in columns]


def fit_model(examples: Sequence[Examples], kept: Callable[[Examples], Mask] | None = None) -> Model:
    """To the pairs that are `kept`, or to all."""
    scales = _scales(examples)
    parts = [_columns(Model(scales), each, kept(each) if kept else each.weights > 0) for each in examples]
    *inputs, verdicts, importance = (
        torch.from_numpy(np.concatenate(each)) for each in zip(*parts, strict=True)
    )
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # Idle weights decay to numbers that the processor is slow with.
    torch.manual_seed(0)
    one_way, _, mutual, traits, _, words, *_ = (each.shape[1] for each in inputs)
    rows = {"forward": one_way, "backward": one_way, "mutual": mutual}
    rows |= dict.fromkeys(("concept", "prerequisite"), traits + NAME_DIMENSIONS)
    shapes: dict[str, tuple[int, ...]] = {name: (count, HIDDEN + 2) for name, count in rows.items()}
    shapes |= {
        "bias": (HIDDEN + 2,),
        "output": (HIDDEN, 2),
        "names": (words, NAME_DIMENSIONS),
        "level": (rows["concept"], HIDDEN + 1),
        "level_bias": (HIDDEN + 1,),
        "level_output": (HIDDEN,),
    }
    weights = {name: (0.05 * torch.randn(shape)).requires_grad_() for name, shape in shapes.items()}
    optimiser = torch.optim.Adam(weights.values(), LEARNING_RATE, weight_decay=PENALTY, fused=True)
    draws = torch.multinomial(importance, STEPS * BATCH, replacement=True).view(STEPS, BATCH)
    for step, batch in enumerate(draws):
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / STEPS)
        optimiser.zero_grad()
        _loss(weights, verdicts[batch], *(each[batch] for each in inputs)).backward()
        optimiser.step()
    return Model(scales | {name: each.detach().numpy() for name, each in weights.items()})


def _loss(
    weights: dict[str, Any], verdicts: Any, forward: Any, backward: Any, mutual: Any, *ends: Any
) -> Any:
    our_traits, their_traits, our_name, their_name, is_ours = ends
    shown = torch.rand(len(verdicts), 1) > NAMES_HIDDEN

    def concepts(traits: Any, meanings: Any) -> Any:
        names = shown * (meanings @ weights["names"])
        return torch.hstack([traits, torch.where(is_ours, names, names.detach())])

    ours, theirs = concepts(our_traits, our_name), concepts(their_traits, their_name)
    along = log_odds(weights, forward, backward, mutual, ours, theirs)
    back = log_odds(weights, backward, forward, mutual, theirs, ours)
    odds = torch.hstack([torch.zeros(len(verdicts), 1), along, back])
    agreeing = odds.masked_fill(~torch.from_numpy(CASES)[verdicts], -torch.inf)
    holds = (verdicts == RIGHT) | (verdicts == NEEDED)
    misordered = (
        LEVEL_WEIGHT
        * holds
        * torch.nn.functional.softplus(level_of(weights, theirs) - level_of(weights, ours))
    )
    return (odds.logsumexp(1) - agreeing.logsumexp(1) + misordered).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("atlases", type=Path, metavar="ATLASES_FOLDER")
    arguments = parser.parse_args()
    corpora = {name: Snapshots(arguments.atlases / name).current().corpus for name in ATLASES}
    save_file(dict(fit_model(list(examples_in(arguments.data, corpora))).weights), WEIGHTS)
    print(f"Wrote {WEIGHTS}.")


if __name__ == "__main__":
    main()
