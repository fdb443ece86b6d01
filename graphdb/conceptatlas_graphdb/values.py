"""Plain values on their way into a query and out of it."""

import datetime
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from conceptatlas_graphdb.errors import QueryError
from conceptatlas_graphdb.graph import Parameters

# The decimal places of every float in the graph.
FLOAT_DIGITS = 6
_DEEPEST = 20


def plain_parameters(parameters: Parameters | None) -> dict[str, Any]:
    """The parameters as JSON values. Tuples, sets and NumPy's values are taken too."""
    return {name: _plain(name, value, 0) for name, value in (parameters or {}).items()}


def _plain(name: str, value: Any, depth: int) -> Any:
    if depth > _DEEPEST:
        raise QueryError(f"The parameter ${name} is nested more than {_DEEPEST} deep.")
    if isinstance(value, str):
        # A lone surrogate, as an undecodable command line leaves, has no UTF-8 form.
        return value.encode(errors="replace").decode()
    if hasattr(value, "tolist"):
        return _plain(name, value.tolist(), depth)
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        raise QueryError(f"The parameter ${name} does not fit in a 64-bit integer.")
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int | float):
        return int(value) if isinstance(value, int) else float(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(name, item, depth + 1) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value)
    if isinstance(value, list | tuple):
        return [_plain(name, item, depth + 1) for item in value]
    raise QueryError(
        f"The parameter ${name} holds a {type(value).__name__}. Pass text, numbers, booleans, lists or maps."
    )


def json_scalar(value: Any) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Decimal):
        # The embedded back end sums integers as 128-bit decimals.
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, bytes | bytearray):
        return value.hex()
    return str(value)
