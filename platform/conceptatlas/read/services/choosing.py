"""The services by name. Their modules load only once one is chosen."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from conceptatlas.errors import InputError

if TYPE_CHECKING:
    from conceptatlas.read.services.service import Service

SERVICES = ("openalex", "semanticscholar")
FETCHED_UNASKED = 200
MOST_FETCHED = 100_000
MOST_ADDED = 10_000


@contextlib.contextmanager
def connected(name: str) -> Iterator["Service"]:
    from conceptatlas.read.services.openalex import OpenAlex
    from conceptatlas.read.services.semantic_scholar import SemanticScholar

    if name not in SERVICES:
        raise InputError(f"service is {name!r}; it must be one of {', '.join(SERVICES)}.")
    service = OpenAlex() if name == "openalex" else SemanticScholar()
    with contextlib.closing(service.connection):
        yield service


def check_number(name: str, value: object, lowest: int, highest: int) -> None:
    if not isinstance(value, int) or not lowest <= value <= highest:
        raise InputError(f"{name} is {value!r}; it must be a whole number from {lowest} to {highest}.")
