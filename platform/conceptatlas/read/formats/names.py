"""Lists of people, each brought to the form "Given Family" so that sources agree."""

import re
from collections.abc import Sequence

_INITIAL = r"[A-ZÀ-ÞĀ-Ž]"
_DOTTED_INITIALS = re.compile(rf"(?:-?{_INITIAL}[a-z]?\. ?)+")
_ANY_INITIALS = re.compile(rf"(?:-?{_INITIAL}\.? ?){{1,4}}")
_SUFFIX = re.compile(r"(?:Jr|Sr)\.?|II|III|IV")
_NOBODY = re.compile(r"(?i)\W*(others|et al|anonymous|no author name available|n/a)?\W*")
_AND = re.compile(r",? (?:and|&) ")
_DATABASE_ID = re.compile(r" ?\(\d{6,}\)$")
_LONGEST_NAME = 300


def split_names(value: str, *, only_semicolons: bool = False) -> list[str]:
    """The names in one cell. `only_semicolons` says that the column never parts its names by commas."""
    if ";" in value or only_semicolons:
        return value.split(";")
    if "|" in value or "\n" in value.strip():
        return re.split(r"[|\n]", value)
    return [name for group in _AND.split(value) for name in _split_at_commas(group)]


def _split_at_commas(value: str) -> list[str]:
    parts = [part.strip() for part in value.split(",") if part.strip()]
    if len(parts) == 2:
        two_full_names = all(" " in part and not part[0].islower() for part in parts)
        return parts if two_full_names and not _ANY_INITIALS.fullmatch(parts[1]) else [value]
    if len(parts) == 3 and any(_SUFFIX.fullmatch(part) for part in parts):
        return [value]
    family, given = parts[::2], parts[1::2]
    in_pairs = all(_ANY_INITIALS.fullmatch(part) for part in given) or all(" " not in part for part in family)
    if len(family) == len(given) and in_pairs:
        return [f"{last}, {first}" for last, first in zip(family, given, strict=True)]
    return parts


def given_first(name: str) -> str:
    name = name.strip()
    if name.endswith(")"):
        name = _DATABASE_ID.sub("", name)
    if len(name) > _LONGEST_NAME:
        return name
    if _NOBODY.fullmatch(name):
        return ""
    if name.endswith(","):  # EndNote's mark for an organisation
        return name.rstrip(", ").replace(",,", ",")
    parts = [part.strip() for part in name.split(",")]
    if len(parts) == 1:
        family, _, initials = name.rpartition(" ")
        is_scopus_form = family and _DOTTED_INITIALS.fullmatch(initials) and not _SUFFIX.fullmatch(initials)
        return f"{initials} {family}" if is_scopus_form and "." not in family else name
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part)]
    proper = [part for part in parts if part not in suffixes]
    if len(proper) > 2:
        return name
    return " ".join([*reversed(proper), *suffixes]).strip()


def with_commas(names: Sequence[str]) -> list[str]:
    """PubMed writes "Lee AB". Only a list that is all in that form can be told from "Ann LEE"."""
    halves = [name.strip().rstrip(".").rpartition(" ") for name in names]
    fits = all(
        "," not in family and family and re.fullmatch("[A-Z]{1,3}", last) for family, _, last in halves
    )
    if fits and not any(name.strip().endswith(".") for name in names[:-1] or names):
        return [f"{family}, {initials}" for family, _, initials in halves]
    return list(names)
