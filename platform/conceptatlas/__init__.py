"""Concept Atlas: papers as a graph of ideas. The names in `__all__` are public, and so is `conceptatlas.py2neo`."""

from conceptatlas.analyse.changes import Changes
from conceptatlas.ask.browse.records import Work
from conceptatlas.ask.overview.results import Overview, Trends
from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas.ask.results import Prerequisite, Topic
from conceptatlas.ask.search.results import Hit
from conceptatlas.atlas import Atlas, map_text, map_texts
from conceptatlas.errors import AtlasError, BusyError, InputError, NotFoundError, ServiceError, StoreError
from conceptatlas.read.services.results import Enrichment
from conceptatlas.show.pictures.drawable import ConceptMap

__all__ = [
    "Atlas",
    "AtlasError",
    "BusyError",
    "Changes",
    "ConceptMap",
    "Enrichment",
    "Hit",
    "InputError",
    "NotFoundError",
    "Overview",
    "Prerequisite",
    "ReadingList",
    "ServiceError",
    "StoreError",
    "Topic",
    "Trends",
    "Work",
    "map_text",
    "map_texts",
]
