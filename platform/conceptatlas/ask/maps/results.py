"""A concept map as plain data. `dataclasses.asdict` gives its JSON form."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MapConcept:
    id: str
    name: str
    weight: float
    # task, method, data, metric or other
    kind: str = "other"


@dataclass(frozen=True)
class MapLink:
    """`source` and `target` are ids of the map's concepts, in the order of the relation, or else of the sentence."""

    source: str
    target: str
    weight: float
    # The supporting sentence's number (the title is 0) and its text. None and "" where none names both.
    sentence: int | None = None
    sentence_text: str = ""
    # The words that join the two concepts there, where they are few.
    phrase: str = ""
    # used_for, kind_of, part_of, compared_with or evaluates; None where the text does not say.
    relation: str | None = None

    @property
    def label(self) -> str:
        """Words that read from the source to the target."""
        return self.relation.replace("_", " ") if self.relation else self.phrase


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
