"""The default GT-D2G, for training. `picking.py` runs the same network in NumPy: change the two together."""

import torch
from torch import Tensor, nn

from conceptatlas_ml.maps.batches import Batch
from conceptatlas_ml.maps.geometric import DenseGCNConv
from conceptatlas_ml.maps.pointer import FORBIDDEN, Decoding, Pointer, before_the_end, choose, mean_node
from conceptatlas_ml.maps.predictor import Predictor

HIDDEN = 32
PREDICTOR_HIDDEN = 128
_LINK_HIDDEN = 16
_DROPOUT = 0.2
# The share of the text's links that the link head has to do without while it learns.
_HIDDEN_LINKS = 0.1
# The share of documents whose class the nodes must tell alone. Else the pointer need not care about it.
_HIDDEN_TEXTS = 0.25


class DefaultNetwork(nn.Module):
    def __init__(self, features: int, dimensions: int, classes: int, size: int, reads_text: bool) -> None:
        super().__init__()
        self.size, self.reads_text = size, reads_text
        self.from_features = nn.Linear(features, HIDDEN)
        # Zero at first, so that the starter weights, which know no vectors, lose nothing by them.
        self.from_vectors = nn.Parameter(torch.zeros(HIDDEN, dimensions + 1))
        self.convolutions = nn.ModuleList(DenseGCNConv(HIDDEN, HIDDEN) for _ in range(2))
        self.pointer = Pointer(HIDDEN, HIDDEN)
        # What it is worth to be linked to the nodes chosen so far, and to share their words.
        self.nearness = nn.Parameter(torch.zeros(2))
        self.link_ends = nn.Linear(2 * HIDDEN, _LINK_HIDDEN)
        self.link_evidence = nn.Linear(3, _LINK_HIDDEN, bias=False)
        nn.init.normal_(self.link_evidence.weight)
        self.link_strength = nn.Linear(_LINK_HIDDEN, 1)
        self.predictor = Predictor(HIDDEN + 2 * dimensions, PREDICTOR_HIDDEN, classes)

    def forward(self, batch: Batch[Tensor], temperature: float | None = None) -> Decoding:
        nodes = self._encode(batch)
        scores, picks, states, endings = self._point(batch, nodes, temperature)
        chosen, present = picks[..., 1:], before_the_end(picks)
        links = self._link(batch, chosen.detach(), torch.cat([chosen @ nodes, states], -1).tanh())
        seen = chosen @ torch.cat([nodes, batch.vectors, self._context(batch)], -1)
        seen = nn.functional.dropout(seen, _DROPOUT, self.training)
        return Decoding(self.predictor(seen, links, present), scores, picks, present, links, endings)

    def _context(self, batch: Batch[Tensor]) -> Tensor:
        """What a node tells the predictor of its setting: its neighbours, or to predict labels the whole text."""
        if not self.reads_text:
            return (batch.links @ batch.vectors) / (1 + batch.links.sum(-1, keepdim=True))
        text = batch.text[:, None]
        if self.training:
            text = text * (torch.rand_like(text[..., :1]) > _HIDDEN_TEXTS)
        return text.expand_as(batch.vectors)

    def _encode(self, batch: Batch[Tensor]) -> Tensor:
        centre = mean_node(batch.vectors, batch.real)[:, None]
        lengths = batch.vectors.norm(dim=-1, keepdim=True) * centre.norm(dim=-1, keepdim=True)
        closeness = (batch.vectors * centre).sum(-1, keepdim=True) / (lengths + 1e-6)
        meaning = torch.cat([batch.vectors, closeness], -1) @ self.from_vectors.T
        nodes = torch.relu(self.from_features(batch.features) + meaning)
        for convolution in self.convolutions:
            nodes = nodes + torch.relu(convolution(nodes, batch.links))
        return nodes

    def _point(self, batch: Batch[Tensor], nodes: Tensor, temperature: float | None) -> tuple[Tensor, ...]:
        places = self.pointer.with_end(nodes)
        keys, state, last = (
            self.pointer.key(places),
            mean_node(nodes, batch.real),
            torch.zeros_like(nodes[:, 0]),
        )
        barring = batch.clashes + torch.eye(nodes.shape[1], device=nodes.device)
        relations = torch.stack([batch.links, batch.overlap, barring], -1)
        related = torch.zeros_like(relations[:, 0])
        documents = torch.arange(len(nodes), device=nodes.device)
        steps = []
        for step in range(min(self.size, nodes.shape[1])):
            state = self.pointer.cell(last, state)
            bonus = (related[..., :2] @ self.nearness).masked_fill(related[..., 2] >= batch.real, FORBIDDEN)
            wishes = self.pointer(keys, state)
            scores = wishes + nn.functional.pad(bonus, (1, 0), value=0 if step else FORBIDDEN)
            pick = choose(scores, temperature)
            last = (pick[:, None] @ places)[:, 0]
            place = pick.argmax(-1)
            related = torch.maximum(related, relations[documents, place - 1] * (place > 0)[:, None, None])
            steps.append((scores, pick, state, wishes[:, 0]))
        return tuple(torch.stack(column, 1) for column in zip(*steps, strict=True))

    def _link(self, batch: Batch[Tensor], chosen: Tensor, ends: Tensor) -> Tensor:
        in_text, overlap = (
            chosen @ matrix @ chosen.transpose(1, 2) for matrix in (batch.links, batch.overlap)
        )
        if self.training:
            shown = (torch.rand_like(in_text) > _HIDDEN_LINKS).triu(1)
            in_text = in_text * (shown | shown.transpose(1, 2))
        ends = self.link_ends(ends)
        evidence = self.link_evidence(torch.stack([in_text, (in_text > 0).to(in_text.dtype), overlap], -1))
        pairs = ends[:, :, None] + ends[:, None] + evidence
        links = torch.sigmoid(self.link_strength(torch.tanh(pairs)))[..., 0]
        return links * (1 - torch.eye(links.shape[1], device=links.device))
