"""Between stored models and NumPy batches on one side, and torch on the other."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields

import torch
from torch import Tensor, nn

from conceptatlas_ml.maps.batches import Batch
from conceptatlas_ml.maps.features import DEFAULT_FEATURES, PAPER_FEATURES
from conceptatlas_ml.maps.layers import Decoding
from conceptatlas_ml.maps.model import MapModel
from conceptatlas_ml.maps.occurrences import Numbers
from conceptatlas_ml.maps.parameters import DefaultNetwork


class DeviceError(ValueError):
    """The device is not one that torch can use here."""


def find_device(name: str) -> torch.device:
    """`auto` is a CUDA GPU where there is one, and else the CPU."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        return torch.ones(1, device=name).add(1).cpu().to(name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).partition("\n")[0].partition(". ")[0].rstrip(".")
        raise DeviceError(f"torch cannot use the device {name!r} here: {reason}") from error


@contextmanager
def repeatable(seed: int) -> Iterator[None]:
    """One thread and a seed of our own; the caller's settings come back afterwards."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    # A sharp softmax gives numbers so near 0 that a CPU works on them many times slower.
    torch.set_flush_denormal(True)
    try:
        with torch.random.fork_rng(range(torch.cuda.device_count())):
            torch.manual_seed(seed)
            yield
    finally:
        torch.set_num_threads(threads)
        torch.set_flush_denormal(False)


def network_of(model: MapModel) -> nn.Module:
    """The model's network. A layer for which it has no weights starts afresh."""
    network: nn.Module
    if model.variant == "default":
        network = DefaultNetwork(
            DEFAULT_FEATURES, model.dimensions, model.classes, model.size, reads_text=bool(model.labels)
        )
    else:
        from conceptatlas_ml.maps.paper_network import PaperNetwork, WholeGraphNetwork

        shape = (PAPER_FEATURES, model.dimensions, model.classes)
        is_whole = model.variant == "init"
        network = WholeGraphNetwork(*shape) if is_whole else PaperNetwork(model.variant, *shape, model.size)
    network.load_state_dict(
        {name: torch.tensor(array) for name, array in model.weights.items()}, strict=False
    )
    return network


def weights_of(network: nn.Module) -> dict[str, Numbers]:
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def as_tensor(array: Numbers, network: nn.Module) -> Tensor:
    """On the network's device, and of its precision."""
    return torch.from_numpy(array).to(next(network.parameters()))


def as_tensors(batch: Batch[Numbers], network: nn.Module) -> Batch[Tensor]:
    return Batch(*(as_tensor(getattr(batch, field.name), network) for field in fields(batch)))


def in_torch(model: MapModel, device: str = "cpu") -> Callable[[Batch[Numbers]], Decoding]:
    """The model's network, from arrays to arrays."""
    place = find_device(device)
    with repeatable(0):
        network = network_of(model).to(place, torch.float32 if place.type == "mps" else torch.float64).eval()

    def run(batch: Batch[Numbers]) -> Decoding:
        with torch.no_grad():
            decoding = network(as_tensors(batch, network))
        return Decoding(*(torch.as_tensor(values).cpu().numpy() for values in vars(decoding).values()))

    return run
