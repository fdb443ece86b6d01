"""The graph predictor: a GIN that reads a map and names the document's class (equation 7)."""

from torch import Tensor, nn

from conceptatlas_ml.maps.geometric import DenseGINConv


class Predictor(nn.Module):
    def __init__(self, inputs: int, hidden: int, classes: int) -> None:
        super().__init__()
        self.layers = nn.ModuleList(
            DenseGINConv(nn.Sequential(nn.Linear(width, hidden), nn.ReLU())) for width in (inputs, hidden)
        )
        self.classifier = nn.Sequential(nn.Linear(hidden, hidden), nn.ReLU(), nn.Linear(hidden, classes))

    def forward(self, nodes: Tensor, links: Tensor, present: Tensor) -> Tensor:
        # Scaled by degree, as the paper's GIN has "the same architecture as the GCN".
        links = links * present[:, :, None] * present[:, None, :]
        scale = (1 + links.sum(-1, keepdim=True)).rsqrt()
        for layer in self.layers:
            nodes = layer(nodes * scale**2, links * scale / scale.transpose(1, 2))
        pooled = (nodes * present[..., None]).sum(1) / present.sum(1, keepdim=True).clamp(min=1)
        logits: Tensor = self.classifier(pooled)
        return logits
