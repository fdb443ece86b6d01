"""Fits the ranker of reading lists, and writes ml/conceptatlas_ml/reading/ranker.json.

    python -m scripts.train.ranker --cited ATLAS --plain ATLAS

Both atlases hold the ACL Anthology, and the first its citations too. The questions are those of papers up to
2016; those of 2017 validate. No list that a benchmark scores is read.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

import conceptatlas_ml.reading
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.reading.ranker import Ranker
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best
from scripts.train.ranker_examples import STATES, Example, Teacher

YEARS, VALIDATION_YEAR = (2008, 2010, 2012, 2013, 2014, 2015), 2016
QUESTIONS = 210
# Of each list, so many candidates stand for all in the softmax.
SAMPLE = 192
# Several small networks, each from its own start, are averaged into one.
NETWORKS, HIDDEN, EPOCHS, BATCH, DECAY = 3, 64, 10, 32, 0.2


def gather(teacher: Teacher, years: Sequence[int], count: int) -> list[Example]:
    # Most atlases have no citations, so that state is asked of twice.
    return [
        each
        for year in years
        for state in (*STATES, "plain")
        for each in teacher.examples(year, state, count)
    ]


def fit(examples: list[Example], names: Sequence[str], seed: int = 0) -> Ranker:
    """Minimises the cross-entropy between each list's shares of worth and the softmax of its scores."""
    torch.manual_seed(seed)
    random, examples = np.random.default_rng(seed), [each for each in examples if each.worth.any()]
    columns = np.array(
        [np.concatenate([each.signals[name] for each in examples[::5]]) for name in names], np.float32
    )
    least, most = np.quantile(columns, [0.0002, 0.9998], axis=1)
    blank = np.zeros(0)
    ranker = Ranker(
        np.array(names),
        least,
        most,
        columns.mean(axis=1),
        columns.std(axis=1) + 1e-3,
        blank,
        blank,
        blank,
        blank,
    )

    inputs = np.zeros((len(examples), SAMPLE, len(names)), np.float32)
    targets, offsets = (
        np.zeros((len(examples), SAMPLE), np.float32),
        np.full((len(examples), SAMPLE), -1e4, np.float32),
    )
    for number, example in enumerate(examples):
        wanted = best(example.worth, SAMPLE // 4)
        others = random.permutation(np.setdiff1d(np.arange(len(example.worth)), wanted))
        drawn = np.concatenate([wanted, others])[:SAMPLE]
        stands_for = np.where(
            np.arange(len(drawn)) < len(wanted), 1, len(others) / max(len(drawn) - len(wanted), 1)
        )
        inputs[number, : len(drawn)] = ranker.inputs(example.signals)[drawn]
        targets[number, : len(drawn)] = (
            example.worth[drawn] * stands_for / (example.worth[drawn] @ stands_for)
        )
        offsets[number, : len(drawn)] = np.log(stands_for)

    linear, hidden, biases, output = zip(
        *(_network(inputs, targets, offsets) for _ in range(NETWORKS)), strict=True
    )
    return replace(
        ranker,
        linear=np.mean(linear, axis=0),
        hidden=np.hstack(hidden),
        biases=np.hstack(biases),
        output=np.hstack(output) / NETWORKS,
    )


def _network(*arrays: Values) -> list[Values]:
    given, target, offset = map(torch.from_numpy, arrays)
    linear, hidden = torch.nn.Linear(given.shape[2], 1, bias=False), torch.nn.Linear(given.shape[2], HIDDEN)
    output = torch.nn.Linear(HIDDEN, 1, bias=False)
    optimiser = torch.optim.AdamW(
        torch.nn.ModuleList([linear, hidden, output]).parameters(), weight_decay=DECAY
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 0.01, total_steps=EPOCHS * -(-len(given) // BATCH)
    )
    for _ in range(EPOCHS):
        for batch in torch.split(torch.randperm(len(given)), BATCH):
            rows = given[batch]
            scores = (linear(rows) + output(hidden(rows).relu()))[..., 0]
            optimiser.zero_grad()
            torch.autograd.backward(torch.nn.functional.cross_entropy(scores + offset[batch], target[batch]))
            optimiser.step()
            schedule.step()
    return [
        each.detach().numpy() for each in (linear.weight[0], hidden.weight.T, hidden.bias, output.weight[0])
    ]


def validate(ranker: Ranker, examples: list[Example]) -> dict[tuple[str, str], float]:
    """By kind and state: the worth of its first 20 over that of the best 20 candidates."""
    shares = defaultdict(list)
    for each in examples:
        if each.worth.any():
            chosen = np.argsort(-ranker.scores(each.signals))[:20]
            shares[each.kind, each.state].append(each.worth[chosen].sum() / np.sort(each.worth)[-20:].sum())
    return {key: float(np.mean(values)) for key, values in sorted(shares.items())}


def write(ranker: Ranker) -> None:
    stored = {
        name: (values if name == "signals" else values.astype(float).round(4)).tolist()
        for name, values in vars(ranker).items()
    }
    path = Path(conceptatlas_ml.reading.__file__).with_name("ranker.json")
    path.write_text(json.dumps(stored, separators=(",", ":")) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cited", type=Path, required=True, help="an atlas with citations")
    parser.add_argument("--plain", type=Path, required=True, help="an atlas of the same papers without them")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    cited, plain = (Snapshots(path).current().load(Library) for path in (arguments.cited, arguments.plain))
    teacher = Teacher(cited, plain, seed=0)
    examples = gather(teacher, YEARS, QUESTIONS)
    ranker = fit(examples, list(examples[0].signals))
    write(ranker)
    print(f"Fitted to {len(examples):,} lists.")
    for (kind, state), share in validate(ranker, gather(teacher, [VALIDATION_YEAR], QUESTIONS)).items():
        print(f"{kind:10}{state:8}{share:.3f}")


if __name__ == "__main__":
    main()
