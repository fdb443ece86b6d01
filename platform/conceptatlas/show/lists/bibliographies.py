"""A reading list for reference managers: BibTeX and RIS. Each record's note holds its step and reason."""

import re
from urllib.parse import quote

from conceptatlas.ask.reading_lists.results import Entry, ReadingList
from conceptatlas.store.controls import one_line

_TEX = {character: "\\" + character for character in "&%$#_"} | {
    # BibTeX counts escaped braces too, so a lone one would break the record.
    "{": r"\textbraceleft{}",
    "}": r"\textbraceright{}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
}
# The second alternative is a pair that TeX would set as one dash or quotation mark.
_TEX_SPECIAL = re.compile(r"[&%$#_{}\\~^`<>]|([-'])(?=\1)")
_NOT_IN_KEY = re.compile(r"[^A-Za-z0-9_:./+-]+")
_PROCEEDINGS = re.compile(
    r"proceedings|conference|workshop|symposium|congress|meeting|^findings", re.IGNORECASE
)


def as_bibtex(reading_list: ReadingList) -> str:
    return bibtex_of(_with_notes(reading_list))


def as_ris(reading_list: ReadingList) -> str:
    return ris_of(_with_notes(reading_list))


def bibtex_of(noted: list[tuple[Entry, str]]) -> str:
    records = []
    keys: set[str] = set()
    for entry, note in noted:
        key = _NOT_IN_KEY.sub("-", entry.id).strip("-") or "paper"
        # BibTeX ignores a key's case.
        while key.lower() in keys:
            key += "+"
        keys.add(key.lower())
        kind, container = {"CONF": ("inproceedings", "booktitle"), "JOUR": ("article", "journal")}.get(
            _kind(entry), ("misc", "")
        )
        fields = {
            # The inner braces keep a style from changing the capitals.
            "title": f"{{{_tex(entry.title or entry.id)}}}",
            "author": " and ".join(map(_bibtex_name, entry.authors)),
            "year": "" if entry.year is None else str(entry.year),
            container: _tex(entry.booktitle or entry.venue),
            "doi": _verbatim(entry.doi),
            "url": _verbatim(entry.url),
            "annote": _tex(note),
        }
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        records.append(f"@{kind}{{{key},\n{body}}}\n")
    return "\n".join(records)


def ris_of(noted: list[tuple[Entry, str]]) -> str:
    lines = []
    for entry, note in noted:
        fields = [
            ("TY", _kind(entry)),
            ("ID", entry.id),
            ("TI", entry.title or entry.id),
            *(("AU", _surname_first(author)) for author in entry.authors),
            ("PY", "" if entry.year is None else str(entry.year)),
            ("T2", entry.booktitle or entry.venue),
            ("DO", entry.doi),
            ("UR", entry.url),
            ("N1", note),
        ]
        lines += [f"{tag}  - {one_line(value)}" for tag, value in fields if value] + ["ER  - ", ""]
    return "".join(line + "\r\n" for line in lines)


def _with_notes(reading_list: ReadingList) -> list[tuple[Entry, str]]:
    names = {step.number: step.name for step in reading_list.steps}
    return [
        (entry, f"Paper {place}, in step {entry.step} ({names[entry.step]}). {entry.reason}")
        for place, entry in enumerate(reading_list.entries, 1)
    ]


def _kind(entry: Entry) -> str:
    container = entry.booktitle or entry.venue
    if not container:
        return "GEN"
    return "CONF" if _PROCEEDINGS.search(container) else "JOUR"


def _tex(text: str) -> str:
    return _TEX_SPECIAL.sub(lambda found: _TEX.get(found[0], found[0] + "{}"), one_line(text))


def _verbatim(address: str) -> str:
    return re.sub(r"[{}\\ ]", lambda found: quote(found[0]), one_line(address))


def _bibtex_name(name: str) -> str:
    """Braced whole where BibTeX would take it for two people, or could not split it."""
    unsplittable = re.search(r"(?i)(?:^|\s)and(?:\s|$)|,", name) or name == "others"
    return f"{{{_tex(name)}}}" if unsplittable else _tex(name)


def _surname_first(name: str) -> str:
    """RIS wants "Surname, Given". The surname starts at a particle ("van der"), or is the last word."""
    words = name.split()
    if "," in name or len(words) < 2:
        return name
    start = next((place for place, word in enumerate(words[1:], 1) if word[0].islower()), len(words) - 1)
    return f"{' '.join(words[start:])}, {' '.join(words[:start])}"
