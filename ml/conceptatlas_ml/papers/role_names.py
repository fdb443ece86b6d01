"""The kinds of paper. Apart from the rules that find them, so that a question need not load those."""

from enum import IntEnum


class Role(IntEnum):
    METHOD = 0
    SURVEY = 1
    TUTORIAL = 2
    RESOURCE = 3
    STUDY = 4
    POSITION = 5
    # A tool or a demonstration.
    SYSTEM = 6
    # One team's entry to a competition.
    REPORT = 7
    # No paper at all: a preface, an index, a book review, an obituary, an erratum.
    NOTICE = 8
    # A section of a book. Only its source can say so.
    LESSON = 9

    @property
    def label(self) -> str:
        return self.name.lower()


OVERVIEWS = (Role.SURVEY, Role.TUTORIAL)
