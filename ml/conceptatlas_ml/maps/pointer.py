"""The graph pointer network's parts (equations 2 to 5 and 10). Place 0 is the end-of-sequence node."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

FORBIDDEN = -1e9
# The paper's sigma, in steps, for maps of at most ten nodes.
LENGTH_WIDTH = 4.0


@dataclass(frozen=True)
class Decoding:
    """What a network made of a batch: documents by steps (by places, or by steps)."""

    logits: Tensor
    # The pointer's raw scores, and its one-hot choices.
    scores: Tensor
    picks: Tensor
    # 1 for the steps before the end of the sequence.
    present: Tensor
    links: Tensor
    # The score that a chosen node's own is measured against, for its weight in the map.
    baselines: Tensor | float = 0.0


class Pointer(nn.Module):
    def __init__(self, hidden: int, inputs: int) -> None:
        super().__init__()
        self.end = nn.Parameter(torch.zeros(hidden))
        self.cell = nn.GRUCell(inputs, hidden)
        self.key = nn.Linear(hidden, hidden)
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.score = nn.Linear(hidden, 1, bias=False)

    def with_end(self, nodes: Tensor) -> Tensor:
        return torch.cat([self.end.expand(len(nodes), 1, -1), nodes], dim=1)

    def forward(self, keys: Tensor, state: Tensor) -> Tensor:
        scores: Tensor = self.score(torch.tanh(keys + self.query(state)[:, None]))
        return scores[..., 0]


def choose(scores: Tensor, temperature: float | None) -> Tensor:
    """A straight-through Gumbel sample, or with no temperature the best place."""
    if temperature is None:
        return nn.functional.one_hot(scores.argmax(-1), scores.shape[-1]).to(scores.dtype)
    return nn.functional.gumbel_softmax(scores, temperature, hard=True)


def mean_node(nodes: Tensor, real: Tensor) -> Tensor:
    return (nodes * real[..., None]).sum(1) / real.sum(1, keepdim=True)


def before_the_end(picks: Tensor) -> Tensor:
    steps = [1 - picks[:, 0, 0]]
    for step in range(1, picks.shape[1]):
        steps.append(steps[-1] * (1 - picks[:, step, 0]))
    return torch.stack(steps, 1)


def coverage_loss(attention: Tensor, covering: Tensor) -> Tensor:
    """Attention that goes where it has gone before (equation 5). Ending is free of it, hence `var`'s shorter maps."""
    covered = covering.cumsum(1) - covering
    return torch.minimum(attention, covered)[..., 1:].sum((1, 2)).mean()


def length_loss(attention: Tensor, width: float) -> Tensor:
    """The chance of ending early, under an RBF penalty centred on step 0 (equation 10)."""
    steps = torch.arange(attention.shape[1], device=attention.device)
    return (attention[..., 0] * torch.exp(-(steps**2) / (2 * width**2))).sum(1).mean()
