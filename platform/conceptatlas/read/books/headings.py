"""What a heading says of its section: that it is no lesson, or that it needs its chapter to make sense."""

import re

from conceptatlas.read import fields
from conceptatlas.read.formats.prose import REFERENCES_HEADING

_NUMBER = re.compile(
    r"(?:(?i:chapter|section|part|lesson|lecture|unit|week|module|appendix|ch\.?) ?"
    r"(?:\d{1,3}(?:\.\d+)*|[IVXL]{1,5}|[A-Z]|(?i:one|two|three|four|five|six|seven|eight|nine|ten))\b[\s.:)|–—-]*"
    r"|(?:\d{1,3}|[A-Z])(?:\.\d{1,3})+[.:)]?\s+|(?:\d{1,3}|[IVX]{1,5}|[A-H])[.:)]\s+(?![a-z])|\d{1,2}\s+(?![a-z])"
    r")(?:[–—-] )?"
)
_DECORATION = re.compile(
    r"\{[#.:-][^{}]*\}|\[\[[^\[\]]*\]\]|\((?:PART|APPENDIX)\*?\)|[¶§\u200b\ue000-\uf8ff]"
)
_PRACTICE = (
    r"(?:(?:chapter|review|practice|programming|homework|additional|study|discussion|conceptual|lab) )*"
    r"(?:exercises?|problems|problem sets?|questions|homework|assignments?)"
    r"(?: and (?:solutions|problems|projects|exercises))?"
    r"|exercises? ?[\d:].*|(?:solutions|answers)(?: to .*)?|(?:end.of.chapter |chapter )?quiz(?:zes)?"
    r"|(?:check|test) your (?:understanding|knowledge)|your turn|ejercicios|exercices|(?:übungs)?aufgaben|练习|习题"
)
_FRONT_AND_BACK = (
    r"(?:preface|foreword)(?: to .*)?|acknowledge?ments?|dedication|(?:brief |detailed |table of )?contents"
    r"|list of (?:figures|tables|algorithms|symbols)|(?:subject |author )?index|notation|glossary(?: of .*)?"
    r"|cover|(?:half )?title ?page|colophon|imprint|copyright(?: page| notice)?|licen[cs]e|front ?matter|errata"
    r"|about(?: us| the authors?| th(?:e|is) book)?|how to (?:use|read|cite) this book|praise for .*|credits"
    r"|contribut(?:ing|ors)|code of conduct|change ?log|release (?:notes|history)|revision history"
    r"|installation|api(?: reference)?|(?:developer|contributor)['’]?s?['’]? guide|(?:end|foot)notes"
    r"|.*project gutenberg.*|(?:further|additional|suggested|recommended) (?:readings?|resources)"
    r"|bibliographic(?:al)? (?:and historical )?(?:notes|remarks)"
)
_NO_LESSON = re.compile(rf"(?i)(?:{_PRACTICE}|{_FRONT_AND_BACK})\W*")
_CLOSING = re.compile(rf"(?i)(?:{_PRACTICE}|summary)\W*")
# Words that head a section in a book on any subject.
_COMMON_LISTED = (
    "a an the and or of for in on to with from by at it its all this that these we you your our is are do does "
    "what why how when where other more some next first last final further additional related basic advanced "
    "general main key simple practical common special mathematical formal concise brief "
    "introduction intro overview summary conclusion discussion background motivation motivating preliminary "
    "preliminaries basics fundamental foundation principle concept idea definition defining terminology theory "
    "history roots example case study application use using usage method approach technique algorithm model "
    "modeling data dataset learning training testing prediction evaluation estimation analysis result problem "
    "implementation scratch detail formulation property properties variant extension limitation complexity tip "
    "note remark topic step setup getting started putting together recap review wrap up outlook work works "
    "reading loading component part tool type kind issue consideration comparison success stories chapter"
)
_COMMON = frozenset(_COMMON_LISTED.split())


def clean_title(heading: str) -> str:
    """Without its number, its anchor, and the star of an optional section."""
    title = fields.one_line(_DECORATION.sub("", heading)).strip("#*∗†: ") if heading else ""
    title += "*" if heading.endswith(" A*") else ""
    number = _NUMBER.match(title)
    return (title[number.end() :].lstrip("*∗ ") if number else "") or title


def is_number(heading: str) -> bool:
    return bool(_NUMBER.fullmatch(heading + " "))


def is_no_lesson(title: str) -> bool:
    return bool(_NO_LESSON.fullmatch(title))


def is_bibliography(title: str) -> bool:
    return bool(REFERENCES_HEADING.fullmatch(title))


def closes_a_lesson(title: str) -> bool:
    return bool(_CLOSING.fullmatch(title))


def is_vague(title: str) -> bool:
    words = re.findall(r"[^\W\d_]+", title.lower())
    return all(word in _COMMON or word.removesuffix("s") in _COMMON for word in words)
