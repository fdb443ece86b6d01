"""The people named under a title. A name that may be something else is left out."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from conceptatlas.read import fields
from conceptatlas.read.formats.names import given_first, split_names
from conceptatlas.read.identity.same_paper import surname, words
from conceptatlas.read.pdf.lines import RAISED, Line

# TeX's star is often mapped to an arrow.
_MARKS = re.compile(rf"[\d∗*†‡§¶‖♠♣♦♥♢⋆⋄#✉⇑⇤{RAISED}]+")
_NOT_A_NAME = re.compile(
    r"^(?i:by|authors?:) |\S+@\S+|https?://\S+|\([^()]*\)"
    r"|\b(?:(?:Senior|Student|Graduate|Life) )*(?:Member|Fellow), IEEE"
    r"|\b(?:Dr|Prof|Professor|Sir)\.? "
    r"|(?<=[ ,])(?:Ph\.? ?D|M\.?D|M\.?Sc?|B\.?Sc|MPH|MBBS|MBA|RN|DPhil|PharmD|DVM|DDS|Dr?PH|F[AR][A-Z]{2,3})"
    r"\.?(?=\W*$|\W*[,;\d]| and )"
)
_BETWEEN_NAMES = re.compile(r"[\t,;·•|&]|\b(?:and|AND)\b")
_PERSON = re.compile(r"[^\W\d_][\w.'’-]*(?: [^\W\d_][\w.'’-]*){1,4}")
_INITIAL = re.compile(r"\b[A-Z](?:\.| )")
_NO_PERSON = re.compile(
    r"(?i)\b(?:univers|institu[tc]|d[eé]part[ae]m|dept|school|college|laborat|research|facult|academ|corporat|technolog"
    r"|engineer|hospital|societ|associat|foundation|consorti|collaborat|correspond|scien[ct]|division|ministr"
    r"|(?:labs?|cent(?:er|re)|inc|ltd|gmbh|group|ai|team|press|journal|clinic|medical|national|museum|usa|uk|note"
    r"|article|abstract|editors?|edition|street|road|avenue|the|of|for|with|from|states|kingdom)\b)"
)
_PARTICLES_LISTED = "van von de der den del della da das di du la le dos do ter ten bin ibn al el y e"
_PARTICLES = frozenset(_PARTICLES_LISTED.split())


def find_authors(front: Sequence[Line], common: Collection[str]) -> tuple[str, ...]:
    """The names in the first row, and in the later rows that are set like it.

    `common` has the words that the paper prints in lower case, which tell a subtitle or a field from a name.
    """
    rows = list(_unbroken(sorted(front, key=lambda line: (round(line.baseline / 6), line.left))))
    names, first_is_all_names = _names(rows[0], common) if rows else ([], False)
    address_fonts = set()
    for above, row in zip(rows, rows[1:] if names else [], strict=False):
        found, is_all_names = _names(row, common)
        if abs(row.size - rows[0].size) > 0.3:
            continue
        is_marked = bool(_MARKS.search(row.bare) or all(_INITIAL.search(name) for name in found))
        runs_on = re.search(r"(?:,|\band|&)\W*$", above.bare) or re.match(r"(?:and|&) ", row.bare)
        is_like_first = row.font == rows[0].font and row.font not in address_fonts
        if found and is_all_names and (is_marked or is_like_first or (runs_on and _names(above, common)[1])):
            names += found
        elif (
            found
            and not first_is_all_names
            and (_NO_PERSON.search(row.text) or row.text.split()[0].isupper())
        ):
            names += found  # Each row has a name and then its address.
        elif not found and "@" not in row.text:
            address_fonts.add(row.font)
    return fields.distinct(names)


def stated_authors(stated: str, page: Sequence[Line] | None, common: Collection[str]) -> tuple[str, ...]:
    """The file's own list, if all are people whom the page names. Often it has the typesetter or an account."""
    names = fields.distinct(given_first(name) for name in split_names(stated))
    printed = {word for line in page or () for word in words(_MARKS.sub(" ", line.bare))}
    are_printed = page is None or all(surname(name) in printed for name in names)
    return names if are_printed and all(_is_person(name, common, is_vouched=True) for name in names) else ()


def _unbroken(rows: Sequence[Line]) -> Iterator[Line]:
    """A long list breaks in the middle of a name."""
    held: Line | None = None
    for row in rows:
        if held and held.size == row.size and held.bare.count(",") > 1 and held.bare[-1].isalpha():
            halves = (_cells(held)[-1:] or [""])[0], (_cells(row) or [""])[0]
            is_cut = any(len(re.findall(r"\w{2,}", half)) == 1 for half in halves) and not _NO_PERSON.search(
                row.text
            )
            if is_cut and not re.search(r"\band\b", held.bare) and not row.bare.startswith("and "):
                held = replace(held, text=f"{held.text} {row.text}", marked=f"{held.bare} {row.bare}")
                continue
        if held:
            yield held
        held = row
    if held:
        yield held


def _cells(row: Line) -> list[str]:
    text = re.sub(r",? (Jr|Sr)\b\.?", r" \1.", _MARKS.sub(",", _NOT_A_NAME.sub(",", row.bare)))
    cells = (cell.strip(" )") for cell in _BETWEEN_NAMES.split(text))
    return [cell for cell in cells if len(cell) > 1 and cell not in ("ID", "iD")]


def _names(row: Line, common: Collection[str]) -> tuple[list[str], bool]:
    """The people at the start of a row, and whether it has nothing else."""
    if re.match(rf"[\d{RAISED}]", row.bare):  # An address starts with its mark.
        return [], False
    cells = _cells(row)
    is_vouched = len(cells) > 2 or bool(_MARKS.search(row.bare))
    names = list(takewhile(lambda cell: _is_person(cell, common, is_vouched=is_vouched), cells))
    is_all_names = len(names) == len(cells)
    if (
        not is_all_names
        and not _MARKS.search(row.bare)
        and not re.search(r"\b(?:and|AND)\b|&", row.bare.split(",")[0])
    ):
        # What follows a name may be a firm or a town, unless the list is long.
        names = names if len(names) > 3 else names[:1]
    return [_in_mixed_case(name) for name in names], is_all_names


def _is_person(text: str, common: Collection[str], *, is_vouched: bool) -> bool:
    parts = [part for part in text.split() if part not in _PARTICLES]
    is_capitalised = all(re.sub(r"^(?:d['’]|[ae]l-)", "", part)[:1].isupper() for part in parts)
    if not (parts and is_capitalised and _PERSON.fullmatch(text)) or _NO_PERSON.search(text):
        return False
    spelled = [part.lower() for part in parts if len(part) > 2 and "." not in part]
    ordinary = sum(part in common for part in spelled)
    if "." in text or (is_vouched and len(spelled) < 2):
        return True
    return ordinary < len(spelled) if is_vouched or len(parts) == 2 else 2 * ordinary < max(len(spelled), 1)


def _in_mixed_case(name: str) -> str:
    if not name.isupper():
        return name
    return re.sub(r"\bMc(\w)", lambda prefix: f"Mc{prefix[1].upper()}", name.title())
