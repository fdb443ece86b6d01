"""The account that a change to an atlas gives of itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class AddedPaper:
    """`topic` is the one that covers most of it, and `theme` the broad one above that. Empty if none fits."""

    id: str
    title: str
    topic: str
    theme: str


@dataclass(frozen=True)
class Changes:
    """What a command did to the documents."""

    # Records in the sources: read in all, merged into another, and left out as broken.
    read: int = 0
    merged: int = 0
    skipped: int = 0
    added: int = 0
    replaced: int = 0
    removed: int = 0
    documents: int = 0  # in the atlas afterwards
    papers: tuple[AddedPaper, ...] = ()  # those that `add` brought
