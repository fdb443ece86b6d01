"""The weights that torch trains, under the names by which `Layers` reads them."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from conceptatlas_ml.maps.batches import Batch
from conceptatlas_ml.maps.default_network import decode
from conceptatlas_ml.maps.layers import Decoding, Layers

HIDDEN, LINK_HIDDEN, PREDICTOR_HIDDEN = 32, 16, 128
# The paper's sigma, in steps, for maps of at most ten nodes.
LENGTH_WIDTH = 4.0


class TorchLayers(Layers):
    xp = torch

    def __init__(self, network: nn.Module, temperature: float | None) -> None:
        super().__init__(dict(network.named_parameters()))
        self._is_training, self._temperature = network.training, temperature

    def choose(self, scores: Tensor) -> Tensor:
        """A straight-through Gumbel sample, or with no temperature the best place."""
        if self._temperature is None:
            return torch.as_tensor(super().choose(scores))
        return nn.functional.gumbel_softmax(scores, self._temperature, hard=True)

    def fixed(self, values: Tensor) -> Tensor:
        return values.detach()

    def thinned(self, values: Tensor, share: float, like: Tensor | None = None) -> Tensor:
        return (
            values * (torch.rand_like(values if like is None else like) > share)
            if self._is_training
            else values
        )

    def dropout(self, values: Tensor, share: float) -> Tensor:
        return nn.functional.dropout(values, share, self._is_training)


class Pointer(nn.Module):
    def __init__(self, hidden: int, inputs: int) -> None:
        super().__init__()
        self.end = nn.Parameter(torch.zeros(hidden))
        self.cell = nn.GRUCell(inputs, hidden)
        self.key = nn.Linear(hidden, hidden)
        self.query = nn.Linear(hidden, hidden, bias=False)
        self.score = nn.Linear(hidden, 1, bias=False)


class Convolution(nn.Module):
    """The weights of PyTorch Geometric's `DenseGCNConv`, which takes longer to import than to train here."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.lin = nn.Linear(width, width, bias=False)
        nn.init.xavier_uniform_(self.lin.weight)
        self.bias = nn.Parameter(torch.zeros(width))


def predictor(inputs: int, classes: int) -> nn.ModuleList:
    return nn.ModuleList(nn.Linear(*ends) for ends in pairwise([inputs, *[PREDICTOR_HIDDEN] * 3, classes]))


class DefaultNetwork(nn.Module):
    def __init__(self, features: int, dimensions: int, classes: int, size: int, reads_text: bool) -> None:
        super().__init__()
        self.size, self.reads_text = size, reads_text
        self.from_features = nn.Linear(features, HIDDEN)
        # Zero at first, so that the starter weights, which know no vectors, lose nothing by them.
        self.from_vectors = nn.Parameter(torch.zeros(HIDDEN, dimensions + 1))
        self.convolutions = nn.ModuleList(Convolution(HIDDEN) for _ in range(2))
        self.pointer = Pointer(HIDDEN, HIDDEN)
        self.nearness = nn.Parameter(torch.zeros(2))
        self.link_ends = nn.Linear(2 * HIDDEN, LINK_HIDDEN)
        self.link_evidence = nn.Linear(3, LINK_HIDDEN, bias=False)
        nn.init.normal_(self.link_evidence.weight)
        self.link_strength = nn.Linear(LINK_HIDDEN, 1)
        self.predictor = predictor(HIDDEN + 2 * dimensions, classes)

    def forward(self, batch: Batch[Tensor], temperature: float | None = None) -> Decoding:
        return decode(
            TorchLayers(self, temperature), batch, self.size, predicts=True, reads_text=self.reads_text
        )
