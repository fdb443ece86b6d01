"""Training, end to end and weakly supervised (equation 11), with early stopping."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from conceptatlas_ml.maps.batches import Batch
from conceptatlas_ml.maps.layers import FORBIDDEN, Decoding
from conceptatlas_ml.maps.lessons import WORTH_OF_ENDING, Lesson
from conceptatlas_ml.maps.model import MapModel
from conceptatlas_ml.maps.networks import (
    as_tensor,
    as_tensors,
    find_device,
    network_of,
    repeatable,
    weights_of,
)
from conceptatlas_ml.maps.occurrences import Indices
from conceptatlas_ml.maps.parameters import LENGTH_WIDTH, DefaultNetwork

# A node earns more if the text links it to the map so far, and less if it repeats that map's words.
_GAIN_OF_A_LINK = 0.3
_COST_OF_REPEATING = 0.7


@dataclass(frozen=True)
class Schedule:
    """The defaults are the paper's (section 5.1), where it gives them."""

    epochs: int = 500
    learning_rate: float = 3e-4
    batch_size: int = 64
    first_temperature: float = 3.0
    # What the temperature is multiplied by after each epoch, down to `last_temperature`.
    cooling: float = 0.9
    last_temperature: float = 0.5
    # Epochs without a lower validation loss before training stops.
    patience: int = 10
    class_weight: float = 1.0
    coverage_weight: float = 0.025
    length_weight: float = 0.005
    # Whether the learning rate falls in a line to 0 over the epochs.
    decays: bool = False
    # The pointer then stays as it is, and makes its best choice, as it will in use.
    only_the_predictor: bool = False

    def temperature(self, epoch: int) -> float | None:
        if self.only_the_predictor:
            return None
        return max(self.first_temperature * self.cooling**epoch, self.last_temperature)


class _Adam:
    """`torch.optim.Adam` would import torch's compiler, which takes half as long as the default training."""

    def __init__(self, network: nn.Module) -> None:
        self._states = [
            (each, torch.zeros_like(each), torch.zeros_like(each), torch.zeros(()))
            for each in network.parameters()
        ]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        moved = [(each, each.grad, *state) for each, *state in self._states if each.grad is not None]
        weights, gradients, means, squares, steps = map(list, zip(*moved, strict=True))
        usual: dict[str, Any] = {
            "beta1": 0.9,
            "beta2": 0.999,
            "eps": 1e-8,
            "weight_decay": 0,
            "amsgrad": False,
        }
        adam(weights, gradients, means, squares, [], steps, foreach=True, lr=rate, maximize=False, **usual)


def train(
    model: MapModel,
    lessons: Sequence[Lesson],
    validation: Lesson,
    schedule: Schedule,
    seed: int = 0,
    device: str = "cpu",
) -> MapModel:
    """The model after the epoch that did best on `validation`, or after the last if that is empty."""
    random = np.random.default_rng(seed)
    with repeatable(seed):
        network = network_of(model).to(find_device(device))
        for name, parameter in network.named_parameters():
            parameter.requires_grad = name.startswith("predictor.") or not schedule.only_the_predictor
        optimiser = _Adam(network)
        best_weights, best_loss, best_epoch = weights_of(network), np.inf, 0
        for epoch in range(schedule.epochs):
            temperature = schedule.temperature(epoch)
            groups = [
                (lesson, group)
                for lesson in lessons
                for group in lesson.batcher.groups(random.permutation(lesson.documents), schedule.batch_size)
            ]
            network.train()
            for step, index in enumerate(random.permutation(len(groups))):
                done = (epoch + step / len(groups)) / schedule.epochs
                lesson, documents = groups[index]
                network.zero_grad()
                torch.autograd.backward(_loss(network, lesson, documents, schedule, temperature))
                nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
                optimiser.step(schedule.learning_rate * (1 - done * schedule.decays))
            loss = _validation_loss(network, validation, schedule) if len(validation.documents) else -epoch
            if loss < best_loss:
                best_weights, best_loss, best_epoch = weights_of(network), loss, epoch
            elif epoch - best_epoch >= schedule.patience:
                break
    return replace(model, weights=best_weights)


def _validation_loss(network: nn.Module, lesson: Lesson, schedule: Schedule) -> float:
    network.eval()
    unpenalised = replace(schedule, coverage_weight=0, length_weight=0)
    with torch.no_grad():
        groups = lesson.batcher.groups(lesson.documents, 2 * schedule.batch_size)
        return sum(len(group) * float(_loss(network, lesson, group, unpenalised, None)) for group in groups)


def _loss(
    network: nn.Module, lesson: Lesson, documents: Indices, schedule: Schedule, temperature: float | None
) -> Tensor:
    batch = as_tensors(lesson.batcher.batch(documents), network)
    decoding: Decoding = network(batch, temperature)
    classes = as_tensor(lesson.classes[documents], network)
    loss = schedule.class_weight * nn.functional.cross_entropy(decoding.logits, classes)
    if decoding.scores.requires_grad:
        attention = decoding.scores.softmax(-1)
        # The paper's pointer is free to repeat itself, so what it did pick counts as covered.
        covering = attention if isinstance(network, DefaultNetwork) else decoding.picks.detach()
        loss = loss + schedule.coverage_weight * coverage_loss(attention, covering)
        width = getattr(network, "length_width", LENGTH_WIDTH)
        loss = loss + schedule.length_weight * length_loss(attention, width)
    if lesson.worth is not None:
        nodes, real = lesson.batcher.nodes(documents)
        loss = (
            loss
            + _worth_loss(decoding, batch, as_tensor(lesson.worth[nodes] * real, network))
            + _link_loss(decoding, batch)
        )
    return loss


def _worth_loss(decoding: Decoding, batch: Batch[Tensor], worth: Tensor) -> Tensor:
    """Lowest when the pointer's attention is in proportion to what each free node may be expected to earn."""
    chosen_before = nn.functional.pad(decoding.picks[:, :-1, 1:].detach(), (0, 0, 1, 0))
    linked, repeated = ((chosen_before @ matrix).cummax(1).values for matrix in (batch.links, batch.overlap))
    by_step = worth[:, None] * (1 + _GAIN_OF_A_LINK * linked) * (1 - _COST_OF_REPEATING * repeated)
    earned = nn.functional.pad(by_step, (1, 0), value=WORTH_OF_ENDING) * (decoding.scores > FORBIDDEN / 2)
    return -torch.mean((earned * decoding.scores.log_softmax(-1)).sum(-1))


def _link_loss(decoding: Decoding, batch: Batch[Tensor]) -> Tensor:
    """The link head must restore the text's links, some of which it was not shown."""
    chosen = decoding.picks[..., 1:].detach().round()
    in_text = chosen @ batch.links @ chosen.transpose(1, 2)
    is_node = chosen.sum(-1)
    pairs = (is_node[:, :, None] * is_node[:, None]).triu(1)
    errors = nn.functional.binary_cross_entropy(decoding.links, in_text.clamp(0, 1), reduction="none")
    return torch.div((errors * pairs).sum(), pairs.sum().clamp(min=1))


def coverage_loss(attention: Tensor, covering: Tensor) -> Tensor:
    """Attention that goes where it has gone before (equation 5). Ending is free of it, hence `var`'s shorter maps."""
    covered = covering.cumsum(1) - covering
    return torch.minimum(attention, covered)[..., 1:].sum((1, 2)).mean()


def length_loss(attention: Tensor, width: float) -> Tensor:
    """The chance of ending early, under an RBF penalty centred on step 0 (equation 10)."""
    steps = torch.arange(attention.shape[1], device=attention.device)
    return (attention[..., 0] * torch.exp(-(steps**2) / (2 * width**2))).sum(1).mean()
