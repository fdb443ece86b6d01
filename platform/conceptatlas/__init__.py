"""Concept Atlas: papers as a graph of ideas. The names in `__all__` are public, and so is `conceptatlas.py2neo`."""

from conceptatlas.atlas import Atlas, map_text, map_texts
from conceptatlas.errors import AtlasError, BusyError, InputError, NotFoundError, ServiceError, StoreError
from conceptatlas.maps.results import ConceptMap
from conceptatlas.reading.results import ReadingList
from conceptatlas.results import Changes, Prerequisite, Topic
from conceptatlas.search.results import Hit

__all__ = [
    "Atlas",
    "AtlasError",
    "BusyError",
    "Changes",
    "ConceptMap",
    "Hit",
    "InputError",
    "NotFoundError",
    "Prerequisite",
    "ReadingList",
    "ServiceError",
    "StoreError",
    "Topic",
    "map_text",
    "map_texts",
]
