"""The formats with a tag at the start of each line: RIS, PubMed's MEDLINE and Web of Science's plain text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from conceptatlas.read import limits
from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.bibliographic import Description, split_keywords, split_references, tidy
from conceptatlas.read.formats.names import given_first, with_commas
from conceptatlas.read.records import Finding, Problem
from conceptatlas.store.text_files import lines_of


@dataclass(slots=True)
class _Block:
    """For each tag, each time it occurs, the lines of its value."""

    line: int
    tags: dict[str, list[list[str]]] = field(default_factory=dict)
    size: int = 0

    def values(self, *tags: str) -> list[str]:
        """The values of the first of the tags that has any, each with its wrapped lines joined."""
        for tag in tags:
            if found := [value for lines in self.tags.get(tag, ()) if (value := " ".join(lines).strip())]:
                return found
        return []

    def value(self, *tags: str) -> str:
        return next(iter(self.values(*tags)), "")

    def lines(self, *tags: str) -> list[str]:
        """For tags that list one item on each line."""
        for tag in tags:
            if found := [line for lines in self.tags.get(tag, ()) for line in lines if line]:
                return found
        return []


@dataclass(frozen=True)
class Dialect:
    signature: re.Pattern[str]
    tag: re.Pattern[str]
    first_tag: str
    last_tag: str
    describe: Callable[[_Block], Description]
    # Whether wrapped lines are indented.
    indents: bool


def read_tagged(source: SourceFile, dialect: Dialect) -> Iterator[Finding]:
    for block, closed in _blocks(source, dialect):
        place = f"line {block.line}"
        description = dialect.describe(block)
        opened = dialect.first_tag in block.tags
        if not (opened or description.title or description.abstract):
            continue  # a header, or a stray tag between records
        if not opened or (dialect.last_tag and not closed):
            missing = dialect.last_tag if opened else dialect.first_tag
            cause = f"the record has no {missing} line, so it may be cut short."
            yield Problem(source.name, place, cause, skipped=False, damaged=True)
        yield from description.findings(source.name, place)


def _blocks(source: SourceFile, dialect: Dialect) -> Iterator[tuple[_Block, bool]]:
    block: _Block | None = None
    value: list[str] = []
    # Lines after a blank one, or without their indent, belong to the value only if the record then goes on.
    after_gap: list[str] | None = None
    for number, line in enumerate(lines_of(source.text), start=1):
        if block:
            block.size += len(line)
            if block.size > limits.RECORD_CHARACTERS or number - block.line > limits.RECORD_LINES:
                limits.check_record_size(source.name, f"line {block.line}", block.size, number - block.line)
        match = dialect.tag.match(line)
        if not match:
            if line.isspace():
                after_gap = after_gap or []
            elif after_gap is None and (line[0].isspace() or not dialect.indents):
                value.append(line.strip())
            else:
                after_gap = after_gap or []
                after_gap.append(line.strip())
            continue
        tag = match[1].upper()
        if tag != dialect.first_tag and after_gap:
            value += after_gap
        value, after_gap = [line[match.end() :].strip()], None
        # MEDLINE has no closing tag: a record that has lost its PMID shows by a second OWN or title.
        repeats = block and not dialect.last_tag and tag in ("OWN", "TI") and {tag, "TI"} <= block.tags.keys()
        if block and (repeats or tag in (dialect.first_tag, dialect.last_tag)):
            yield block, tag == dialect.last_tag
            block = None
        if tag != dialect.last_tag:
            block = block or _Block(number)
            block.tags.setdefault(tag, []).append(value)
    if block:
        yield block, False


def _items(lines: list[str]) -> list[str]:
    """Some programs put a whole list on one line. An HTML entity ends in a semicolon too."""
    return [item for line in lines for item in (tidy(line) if "&" in line else line).split(";")]


def _describe_ris(block: _Block) -> Description:
    notes = block.values("N1")
    listed = next((note.removeprefix("References:") for note in notes if note.startswith("References:")), "")
    accession = block.value("AN")
    urls = block.value("UR", "L2").split()
    return Description(
        key=block.value("ID"),
        database_id=accession if accession.startswith("WOS:") else "",
        title=block.value("TI", "T1", "CT") or (block.value("BT") if block.value("TY") == "BOOK" else ""),
        abstract=" ".join(dict.fromkeys(block.values("AB", "N2"))),
        year=block.value("PY", "Y1", "DA"),
        authors=[given_first(name) for name in with_commas(_items(block.lines("AU", "A1", "A2", "ED")))],
        venue=block.value("JF", "T2", "JO", "JA", "J2"),
        booktitle=block.value("BT", "C3") if block.value("TY") != "BOOK" else "",
        url=next((url.rstrip(";") for url in urls if url.startswith("http")), ""),
        doi=block.value("DO", "DI", "M3", "L3"),
        language=block.value("LA"),
        keywords=_items(block.lines("KW")),
        notes=" ".join(notes),
        references=block.lines("CR") + split_references(listed),
    )


def _describe_medline(block: _Block) -> Description:
    pmid = block.value("PMID")
    identifiers = block.values("LID") + block.values("AID")
    headings = [heading.partition("/")[0].lstrip("*") for heading in block.values("MH")]
    people = block.values("FAU") or with_commas(block.values("AU"))
    return Description(
        database_id=pmid,
        title=block.value("TI", "BTI", "TT"),
        abstract=block.value("AB", "OAB"),
        year=block.value("DP"),
        authors=[given_first(name) for name in people] or block.values("CN"),
        venue=block.value("JT", "TA"),
        booktitle=block.value("BTI") if block.value("TI") else "",
        url=f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/" if pmid else "",
        doi=next((value for value in identifiers if value.endswith("[doi]")), ""),
        # A title in square brackets is a translation, and the abstract is in English too.
        language="" if block.value("TI").startswith("[") else block.value("LA"),
        keywords=[keyword.lstrip("*") for keyword in block.values("OT")] or headings,
    )


def _describe_web_of_science(block: _Block) -> Description:
    return Description(
        database_id=block.value("UT"),
        title=block.value("TI"),
        abstract=block.value("AB"),
        year=block.value("PY", "EY", "EA"),
        authors=[given_first(name) for name in block.lines("AF", "AU")] or block.lines("CA", "GP"),
        venue=block.value("SO"),
        doi=block.value("DI"),
        language=block.value("LA"),
        keywords=split_keywords(block.value("DE", "ID") + ";"),
        citation_count=block.value("TC"),
        references=block.lines("CR"),
    )


_RIS_TAGS = "TY|ER|TI|T[12]|AU|A[12]|AB|N[12]|PY|Y1|DA|J[FOA2]|BT|KW|DO|UR|ID|LA|VL|IS|SP|EP|SN|PB|AD"
DIALECTS = (
    Dialect(
        re.compile(r"^PMID- ?\d+ *$", re.MULTILINE),
        re.compile(r"([A-Z][A-Z0-9]{1,3})\s{0,2}[-–](?:\s|$|(?<=PMID-))"),
        "PMID",
        "",
        _describe_medline,
        indents=True,
    ),
    Dialect(
        re.compile(
            r"^[ \t]{0,8}(?:TY[ \t\xa0]{0,3}[-–—][ \xa0]{0,2}[A-Za-z]+|ER  -)[ \t]*$",
            re.MULTILINE | re.IGNORECASE,
        ),
        # With other spacing only the usual tags count, or a wrapped line like "US - China" would be one.
        re.compile(
            rf"[ \t]{{0,8}}([A-Za-z][A-Za-z0-9](?=  [-–—])|(?:{_RIS_TAGS})(?=\s+[-–—]|- )|ER(?=\s*$))"
            r"[ \t\xa0]*(?:[-–—]|$)"
        ),
        "TY",
        "ER",
        _describe_ris,
        indents=False,
    ),
    Dialect(
        re.compile(r"^(?:FN .*\nVR 1\.0|PT [A-Z] *\n+[A-Z]{2} )", re.MULTILINE),
        re.compile(r"([A-Z][A-Z0-9])(?:\s|$)"),
        "PT",
        "ER",
        _describe_web_of_science,
        indents=True,
    ),
)
