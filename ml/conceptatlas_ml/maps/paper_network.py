"""GT-D2G as its paper has it (section 4.2), in the variants `init`, `path`, `neigh` and `var`."""

import torch
from torch import Tensor, nn

from conceptatlas_ml.maps.batches import Batch
from conceptatlas_ml.maps.geometric import DenseGCNConv
from conceptatlas_ml.maps.layers import FORBIDDEN, Decoding, mean_node
from conceptatlas_ml.maps.parameters import LENGTH_WIDTH, Pointer, TorchLayers, predictor

HIDDEN = 128
_ENDING_SCALE = 20


class WholeGraphNetwork(nn.Module):
    """`init`: no translator, so the predictor reads the graph that it is given."""

    def __init__(self, features: int, dimensions: int, classes: int) -> None:
        super().__init__()
        self.predictor = predictor(dimensions + features, classes)

    def forward(self, batch: Batch[Tensor], temperature: float | None = None) -> Decoding:
        logits = TorchLayers(self, temperature).predict(
            torch.cat([batch.vectors, batch.features], -1), batch.links, batch.real
        )
        frequency = batch.features[..., 0] + batch.real
        order = frequency.argsort(dim=-1, descending=True, stable=True)
        picks = nn.functional.one_hot(order + 1, order.shape[1] + 1).to(frequency.dtype)
        scores = picks * nn.functional.pad(frequency, (1, 0))[:, None]
        links = picks[..., 1:] @ batch.links @ picks[..., 1:].transpose(1, 2)
        return Decoding(logits, scores, picks, batch.real, links)


class NeighbourLinks(nn.Module):
    """`neigh`: an MLP gives the links to all earlier nodes at once."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(HIDDEN, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, size))

    def forward(self, state: Tensor, earlier: int) -> Tensor:
        return torch.sigmoid(self.layers(state))[:, :earlier]


class PathLinks(nn.Module):
    """`path`: a second GRU, started from the decoder's state, gives them one after another."""

    def __init__(self) -> None:
        super().__init__()
        self.cell = nn.GRUCell(1, HIDDEN)
        self.strength = nn.Linear(HIDDEN, 1)

    def forward(self, state: Tensor, earlier: int) -> Tensor:
        links = [torch.ones_like(state[:, :1])]
        for _ in range(earlier):
            state = self.cell(links[-1], state)
            links.append(torch.sigmoid(self.strength(state)))
        return torch.cat(links, 1)[:, 1:]


class PaperNetwork(nn.Module):
    def __init__(self, variant: str, features: int, dimensions: int, classes: int, size: int) -> None:
        super().__init__()
        self.size, self.may_end = size, variant == "var"
        self.length_width = LENGTH_WIDTH * size / 10
        self.convolutions = nn.ModuleList(
            DenseGCNConv(width, HIDDEN) for width in (dimensions + features, HIDDEN)
        )
        self.pointer = Pointer(HIDDEN, HIDDEN + size)
        # The end node's own score at each step. The GRU alone is slow to learn to count.
        self.ending = nn.Parameter(torch.zeros(size))
        self.link_head = PathLinks() if variant == "path" else NeighbourLinks(size)
        self.predictor = predictor(HIDDEN, classes)

    def forward(self, batch: Batch[Tensor], temperature: float | None = None) -> Decoding:
        nodes = torch.cat([batch.vectors, batch.features], -1)
        for convolution in self.convolutions:
            nodes = torch.relu(convolution(nodes, batch.links, batch.real))
        layers = TorchLayers(self, temperature)
        places = layers.with_end(nodes)
        keys, state = self.pointer.key(places), mean_node(nodes, batch.real)
        last = nodes.new_zeros(len(nodes), HIDDEN + self.size)
        barred = nn.functional.pad(batch.real == 0, (1, 0))
        going_on, steps = torch.ones_like(state[:, :1]), []
        for step in range(self.size):
            state, wishes = layers.attend(keys, last, state)
            must_go_on = torch.full_like(barred[:, :1], step == 0 or not self.may_end) & ~barred[:, 1:].all(
                1, keepdim=True
            )
            barred = torch.cat([must_go_on, barred[:, 1:]], 1)
            ending = nn.functional.pad(_ENDING_SCALE * self.ending[step, None], (0, nodes.shape[1]))
            scores = (wishes + ending).masked_fill(barred, FORBIDDEN)
            if temperature is None:
                # The end comes where half of training's samples would have ended, though no one step favours it.
                going_on = going_on * (1 - scores.softmax(-1)[:, :1])
                best = scores[:, 1:].amax(1, keepdim=True)
                ends = torch.where(going_on > 0.5, FORBIDDEN, best.clamp(min=0) + 1)
                scores = torch.cat([ends, scores[:, 1:]], 1)
            pick = layers.choose(scores)
            row = nn.functional.pad(self.link_head(state, step), (0, self.size - step))
            last = torch.cat([(pick[:, None] @ places)[:, 0], row], -1)
            # The paper lets the pointer choose a node twice. A finished map must not, so only training does.
            if not self.training:
                barred = barred | (pick > 0.5)
            steps.append((scores, pick, row))
        scores, picks, rows = (torch.stack(column, 1) for column in zip(*steps, strict=True))
        present, links = layers.before_the_end(picks), rows + rows.transpose(1, 2)
        return Decoding(layers.predict(picks @ places, links, present), scores, picks, present, links)
