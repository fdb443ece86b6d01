"""A concept map as plain data. `dataclasses.asdict` gives its JSON form."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MapConcept:
    id: str
    name: str
    weight: float


@dataclass(frozen=True)
class MapLink:
    """`source` and `target` are ids of the map's concepts, in the order in which the sentence names them."""

    source: str
    target: str
    weight: float
    # The supporting sentence's number (the title is 0) and its text. None and "" where none names both.
    sentence: int | None = None
    sentence_text: str = ""
    # The words that join the two concepts there, where they are few.
    phrase: str = ""


@dataclass(frozen=True)
class Prediction:
    """The label that a map points to."""

    label: str
    confidence: float


@dataclass(frozen=True)
class ConceptMap:
    # The document's id, or None for a text that is not in the atlas.
    id: str | None
    title: str
    # Best first, and strongest first.
    concepts: tuple[MapConcept, ...]
    links: tuple[MapLink, ...]
    # Only for a document without a label, in an atlas that was built from labelled ones.
    prediction: Prediction | None = None
