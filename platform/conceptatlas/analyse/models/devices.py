"""The device on which the map model trains."""

from conceptatlas.errors import InputError


def usable_device(name: str, *, is_needed: bool = True) -> str:
    """The device that `name` stands for. Where none is needed, torch is loaded only to check an unusual name."""
    if name == "cpu" or (name == "auto" and not is_needed):
        return "cpu"
    from conceptatlas_ml.maps.networks import DeviceError, find_device

    try:
        return str(find_device(name))
    except DeviceError as error:
        raise InputError(f"{error}. Choose auto, cpu, cuda, cuda:N or mps.") from error
