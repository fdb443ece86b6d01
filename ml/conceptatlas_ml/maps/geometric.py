"""PyTorch Geometric's GCN, without the warning about TorchScript that importing it would show to users."""

import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message=".*torch.jit.script.*")
    from torch_geometric.nn import DenseGCNConv

__all__ = ["DenseGCNConv"]
