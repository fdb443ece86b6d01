"""Lists of people, each brought to the form "Given Family" so that sources agree."""

import re
from collections.abc import Sequence

_INITIAL = r"(?:[A-ZÀ-ÞА-Я]|[ĀĂĄĆČĎĐĒĖĘĚĞĪİĶĻĽŁŃŇŐŒŘŚŞŠŢŤŪŰŹŻŽ])"
_DOTTED_INITIALS = re.compile(rf"(?:-?{_INITIAL}[a-z]?\. ?)+")
_INITIALS = re.compile(rf"(?:-?{_INITIAL}\.? ?){{1,4}}")
_SUFFIX = re.compile(r"(?:Jr|Sr)\.?|II|III|IV|2nd|3rd")
_FAMILY_THEN_INITIALS = re.compile(rf"([^,.]*?[^\W\d_]{{2}}) ({_INITIALS.pattern})(?: ({_SUFFIX.pattern}))?")
_NOBODY = re.compile(r"(?i)\W*(others|anon(ymous)?|unknown|no authors?( name)?( available| listed)?|n/a)?\W*")
_ORGANISATION = re.compile(
    r"(?i)\b(?:association|agency|cent(?:er|re)s?|committee|consortium|council|department|group|institutes?"
    r"|ministry|office|organi[sz]ation|society|team|university)\b"
)
# Addresses, ids, roles, "et al." and ellipses.
_NO_NAME = re.compile(
    r"[<(]?(?<![\w.+-])[\w.+-]++@[\w.-]+[>)]?|\(?https?://[^\s,;|]+|\([\d X-]{6,}\)|\bet\.? al\b\.?"
    r"|(?i:\((?:eds?\.?|editors?|author|reprint author|corresponding author)\))"
)
_MAY_HOLD_MORE = re.compile(r"[@(:…]|\. ?\.| al\b")
_ELLIPSIS = re.compile(r"…|(?:\. ?){2}\.(?!\.)")
# What points to an affiliation: digits, signs, raised letters, and small letters that stand apart.
_MARKS = re.compile(r"(?:[\s,]*+(?:\d{1,2}|[*†‡§#¹²³⁰-⁹ᵃ-ᶻ]|(?<=[\s,.])(?!(?<=\w\w )e)[a-h](?![\w.])))++\s*$")
_AND = re.compile(r",? (?:and|AND|&) ")
_GLUED = re.compile(r"(?<=[^\W\d_][a-zß-ÿ])(?<!\bMc)(?<!\bMac)(?<!\b[DL][aeiu])(?<!\bVan)(?=[A-ZÀ-Þ])")
_LONGEST_NAME = 300


def people_in(lines: Sequence[str]) -> list[str]:
    """From a format that has a name on each line. Some programs put them all on one."""
    names = [name for line in lines for name in line.split(";")]
    if len(names) == 1 and not names[0].endswith(",") and (names[0].count(",") > 1 or _AND.search(names[0])):
        names = names if _ORGANISATION.search(names[0]) and "." not in names[0] else split_names(names[0])
    return in_given_order(names)


def split_names(value: str, *, only_semicolons: bool = False) -> list[str]:
    """The names in one cell. `only_semicolons` says that the column never parts its names by commas."""
    value = _NO_NAME.sub("", value).strip()
    if ";" in value or (only_semicolons and "|" not in value):
        return value.split(";")
    if len(names := re.split(r"[|\n；、]|//", value)) > 1:
        return names
    if "," not in value and _ORGANISATION.search(value):
        return [value]
    groups = _AND.split(_ELLIPSIS.sub(",", value).replace("，", ","))
    if len(groups) == 1 and all(" " in name for name in _GLUED.split(value)) and "," not in value:
        return _GLUED.split(groups[0])  # Springer's tables put nothing between two names
    return _without_glued_letters([name for group in groups for name in _split_at_commas(group)], value)


def _split_at_commas(value: str) -> list[str]:
    parts: list[str] = []
    suffixes = {}
    for written in value.split(","):
        part = "" if len(written) < 20 and _MARKS.fullmatch(f" {written}") else written.strip()
        if parts and _SUFFIX.fullmatch(part):
            suffixes[len(parts) - 1] = f", {part}"
        elif part:
            parts.append(part)
    family, given = parts[::2], parts[1::2]
    if len(parts) == 2:
        is_paired = any(" " not in part or part[0].islower() for part in parts) and not all(
            map(_FAMILY_THEN_INITIALS.fullmatch, parts)
        )
    else:
        is_paired = len(family) == len(given) and 2 * sum(" " not in part for part in family) >= len(family)
    is_paired = is_paired or (len(family) == len(given) and all(map(_INITIALS.fullmatch, given)))
    if len(parts) == 2 and not "".join(parts).isascii() and not re.search("[A-Za-zА-я]", "".join(parts)):
        is_paired = False  # Chinese, Japanese and Korean names have no spaces
    size = 3 if len(parts) == 3 and _DOTTED_INITIALS.fullmatch(parts[0]) else 2 if is_paired else 1
    return [
        ", ".join(parts[start : start + size])
        + "".join(suffixes.get(start + step, "") for step in range(size))
        for start in range(0, len(parts), size)
    ]


def _without_glued_letters(names: list[str], value: str) -> list[str]:
    """In "Ann Leea,b, Li Royb, Bo Chenc" the letters were raised. They show by starting at a and leaving none out."""
    letters = "".join(dict.fromkeys(name[-1] for name in names))
    apart = set(re.findall(r"[a-h],([a-h])\b", value))
    used = "".join(sorted({*letters, *apart}))
    is_marked = letters[:1] == "a" and "abcdefgh".startswith(used) and (apart or letters.startswith("abc"))
    return [name[:-1] for name in names] if is_marked else names


def in_given_order(names: Sequence[str]) -> list[str]:
    """PubMed writes "Lee AB". Only a list that is mostly in that form can be told from "Ann LEE"."""
    whole: list[str] = []
    for name in map(_unmarked, map(_bare, names)):
        if whole and _INITIALS.fullmatch(name) and " " in name and "," not in whole[-1]:
            whole[-1] += f" {name}"  # initials that were taken for the next person
        else:
            whole.append(name)
    halves = [_FAMILY_THEN_INITIALS.fullmatch(name[:_LONGEST_NAME]) for name in whole]
    people = sum(bool(name) and not _ORGANISATION.search(name) for name in whole)
    if 2 * sum(map(bool, halves)) > people:
        whole = [
            ", ".join(filter(None, (half[1], half[2].strip(), half[3]))) if half else name
            for name, half in zip(whole, halves, strict=True)
        ]
        # PubMed ends the list with a full stop.
        if len(whole) > 1 and all(half and "." not in half[2] for half in halves[:-1]):
            whole[-1] = whole[-1].removesuffix(".")
    return list(map(given_first, whole))


def _bare(name: str) -> str:
    if len(name) > _LONGEST_NAME:
        return name
    if _MAY_HOLD_MORE.search(name):
        name = _ELLIPSIS.sub("", _NO_NAME.sub("", name))
    return " ".join(name.split()).removeprefix("and ").removeprefix("& ")


def _unmarked(name: str) -> str:
    ends_plainly = name.endswith(".") or (name[-2:].isascii() and name[-2:].isalpha())
    if ends_plainly or len(name) > _LONGEST_NAME or _ORGANISATION.search(name):
        return name
    rest = _MARKS.sub("", name).strip()
    return rest if " " in rest or "," in rest or not rest.isascii() else name  # "Reviewer 2" has no mark


def given_first(name: str) -> str:
    name = _bare(name)
    if len(name) > _LONGEST_NAME:
        return name
    if _NOBODY.fullmatch(name):
        return ""
    if name.endswith(",") and (",," in name or name.count(",") == 1):  # EndNote's mark for an organisation
        return name.rstrip(", ").replace(",,", ",")
    parts = [part.strip() for part in name.rstrip(",").split(",")]
    if len(parts) == 1:
        family, _, initials = name.rpartition(" ")
        is_scopus_form = family and _DOTTED_INITIALS.fullmatch(initials) and not _SUFFIX.fullmatch(initials)
        return f"{initials} {family}" if is_scopus_form and "." not in family else name
    # After a family name alone, II and IV are initials.
    suffixes = [part for part in parts[1:] if _SUFFIX.fullmatch(part) and (len(parts) > 2 or " " in parts[0])]
    proper = [part for part in parts if part not in suffixes]
    if len(proper) == 3 and _DOTTED_INITIALS.fullmatch(proper[0]):  # Scopus: "A.B., Lee, Ann B."
        proper = proper[1:]
    elif len(proper) == 2 and _DOTTED_INITIALS.fullmatch(proper[0]) and not _INITIALS.fullmatch(proper[1]):
        proper.reverse()
    return name if len(proper) > 2 else " ".join([*reversed(proper), *suffixes]).strip()
