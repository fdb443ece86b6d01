"""A reading list for reference managers: BibTeX and RIS. A record's note is its reason, its keyword its step."""

import re
from urllib.parse import quote

from conceptatlas.ask.reading_lists.results import Entry, ReadingList
from conceptatlas.store.controls import one_line

# Each paper with its note and its keywords.
Noted = list[tuple[Entry, str, list[str]]]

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
_BIBTEX_KINDS = {
    "CONF": ("inproceedings", "booktitle"),
    "JOUR": ("article", "journal"),
    "CHAP": ("incollection", "booktitle"),
}
_PROCEEDINGS = re.compile(
    r"proceedings|conference|workshop|symposium|congress|meeting|^findings", re.IGNORECASE
)
# The Anthology names a journal's issue in one line: "Computational Linguistics, Volume 19, Number 2, June 1993".
_ISSUE = re.compile(r"(.+?), Vol(?:ume|\.) (\d+)(?:, (?:Number|Issue|Numéro|No\.) (\d+(?:[-–]\d+)?))?")


def as_bibtex(reading_list: ReadingList) -> str:
    return bibtex_of(_with_notes(reading_list))


def as_ris(reading_list: ReadingList) -> str:
    return ris_of(_with_notes(reading_list))


def bibtex_of(noted: Noted) -> str:
    records = []
    keys: set[str] = set()
    for entry, note, keywords in noted:
        key = _NOT_IN_KEY.sub("-", entry.id).strip("-") or "paper"
        # BibTeX ignores a key's case.
        while key.lower() in keys:
            key += "+"
        keys.add(key.lower())
        kind, container = _BIBTEX_KINDS.get(_kind(entry), ("misc", ""))
        name, volume, issue = _published_in(entry)
        fields = {
            # The inner braces keep a style from changing the capitals.
            "title": f"{{{_tex(entry.title or entry.id)}}}",
            "author": " and ".join(map(_bibtex_name, entry.authors)),
            "year": "" if entry.year is None else str(entry.year),
            container: _tex(name),
            "volume": volume,
            "number": issue,
            "doi": _verbatim(entry.doi),
            "url": _verbatim(entry.url),
            "abstract": _tex(entry.abstract),
            # A comma or a semicolon would part one keyword in two.
            "keywords": _tex(", ".join(re.sub("[,;]", "", each) for each in keywords)),
            "annote": _tex(note),
        }
        body = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
        records.append(f"@{kind}{{{key},\n{body}}}\n")
    return "\n".join(records)


def ris_of(noted: Noted) -> str:
    lines = []
    for entry, note, keywords in noted:
        name, volume, issue = _published_in(entry)
        fields = [
            ("TY", _kind(entry)),
            ("ID", entry.id),
            ("TI", entry.title or entry.id),
            *(("AU", _surname_first(author)) for author in entry.authors),
            ("PY", "" if entry.year is None else str(entry.year)),
            ("T2", name),
            ("VL", volume),
            ("IS", issue),
            ("DO", entry.doi),
            ("UR", entry.url),
            ("AB", entry.abstract),
            *(("KW", each) for each in keywords),
            ("N1", note),
        ]
        lines += [f"{tag}  - {one_line(value)}" for tag, value in fields if value] + ["ER  - ", ""]
    return "".join(line + "\r\n" for line in lines)


def _with_notes(reading_list: ReadingList) -> Noted:
    names = {step.number: step.name for step in reading_list.steps}
    labelled = [(entry, f"Paper {place}") for place, entry in enumerate(reading_list.entries, 1)]
    labelled += [(Entry(**vars(work)), "Not in the atlas") for work in reading_list.missing]
    return [
        (
            entry,
            f"{label}, in step {entry.step} ({names[entry.step]}). {entry.reason}",
            [f"Step {entry.step}: {names[entry.step]}"],
        )
        for entry, label in labelled
    ]


def _container(entry: Entry) -> str:
    return entry.book or entry.booktitle or entry.venue


def _published_in(entry: Entry) -> tuple[str, str, str]:
    """The name, the volume and the issue."""
    found = _ISSUE.match(_container(entry)) if _kind(entry) == "JOUR" else None
    return (found[1], found[2], found[3] or "") if found else (_container(entry), "", "")


def _kind(entry: Entry) -> str:
    if entry.book or not _container(entry):
        return "CHAP" if entry.book else "GEN"
    return "CONF" if _PROCEEDINGS.search(_container(entry)) else "JOUR"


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
