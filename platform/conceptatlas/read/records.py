"""What a reader yields, and what a whole run of reading gives."""

import re
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from conceptatlas.store.documents import Document

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class IdKind(IntEnum):
    """How far an id can be trusted. A merged paper keeps the id of the lowest kind."""

    ANTHOLOGY = 0
    EXPLICIT = 1  # the "id" of a JSON document
    KEY = 2  # a BibTeX key or a table's own id: another paper may have it too
    DATABASE = 3  # a PMID, a Scopus EID, a Web of Science or OpenAlex id
    FILE_NAME = 4
    DERIVED = 5


class Record(NamedTuple):
    """One paper as one file describes it. The document's id is empty where the file gives none."""

    document: Document
    kind: IdKind
    file: str
    place: str = ""


class Citation(NamedTuple):
    citing: str
    cited: str


@dataclass(frozen=True, slots=True)
class Problem:
    """A record or file that was skipped, or else a warning about one that was read."""

    file: str
    place: str
    cause: str
    skipped: bool = True
    # Read, but perhaps not whole. Strict reading stops at these too.
    damaged: bool = False

    def __str__(self) -> str:
        where = f"{self.file}, {self.place}" if self.place else self.file
        # File names and quoted values must not steer the terminal.
        return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], f"{where}: {self.cause}")


Finding = Record | Citation | Problem


@dataclass(slots=True)
class Intake:
    """The outcome of reading. `read` counts records before merging: read - merged = len(documents)."""

    documents: list[Document] = field(default_factory=list)
    # Pairs whose citing paper is not among the documents. It may be in the atlas already.
    citations: list[Citation] = field(default_factory=list)
    # An id and some fields, which fill the blanks of the paper of that id, now or when it comes.
    fillings: list[Document] = field(default_factory=list)
    read: int = 0
    merged: int = 0
    problems: list[Problem] = field(default_factory=list)
    # For each document whose id is only a key that other papers may share: that key, before any suffix.
    keys: dict[str, str] = field(default_factory=dict)
    # The ids that two files give to different papers.
    contested: set[str] = field(default_factory=set)

    @property
    def skipped(self) -> int:
        return sum(problem.skipped for problem in self.problems)
