"""PyTorch Geometric's layers, without the warning about TorchScript that importing them would show to users."""

import warnings

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", message=".*torch.jit.script.*")
    from torch_geometric.nn import DenseGCNConv, DenseGINConv

__all__ = ["DenseGCNConv", "DenseGINConv"]
