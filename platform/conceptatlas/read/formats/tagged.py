"""The formats with a tag at the start of each line: RIS and its kin, MEDLINE and Web of Science's plain text."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from conceptatlas.read import fields, limits
from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.bibliographic import (
    Description,
    page_range,
    split_keywords,
    split_references,
    tidy,
)
from conceptatlas.read.formats.names import given_first, in_given_order, people_in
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
            joined = (" ".join(lines).strip() for lines in self.tags.get(tag, ()))
            if found := [value for value in joined if value and value not in fields.MISSING]:
                return found
        return []

    def value(self, *tags: str) -> str:
        return next(iter(self.values(*tags)), "")

    def lines(self, *tags: str) -> list[str]:
        """For tags that list one item on each line."""
        for tag in tags:
            if found := [
                line
                for lines in self.tags.get(tag, ())
                for line in lines
                if line and line not in fields.MISSING
            ]:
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
        # Tools that write RIS from a table put TY wherever its column is. A stray tag before a record stands apart.
        opens_late = (
            block
            and tag == "TY"
            and dialect.first_tag not in block.tags
            and ((after_gap is None and len(value) == 1) or block.value("TI", "T1", "AB", "N2"))
        )
        opens = tag == dialect.first_tag and not opens_late
        if not opens and after_gap:
            value += after_gap
        value, after_gap = [line[match.end() :].strip()], None
        # MEDLINE has no closing tag: a record that has lost its PMID shows by a second OWN or title.
        repeats = (
            block
            and dialect.first_tag == "PMID"
            and tag in ("OWN", "TI")
            and {tag, "TI"} <= block.tags.keys()
        )
        if block and (repeats or opens or tag == dialect.last_tag):
            yield block, tag == dialect.last_tag
            block = None
        if tag != dialect.last_tag:
            block = block or _Block(number)
            block.tags.setdefault(tag, []).append(value)
    if block:
        yield block, False


def _unescaped(lines: list[str]) -> list[str]:
    """An HTML entity ends in a semicolon, as the items of a list do."""
    return [line if line.isascii() and "&" not in line else tidy(line) for line in lines]


def _describe_ris(block: _Block) -> Description:
    notes = block.values("N1")
    listed = next((note.removeprefix("References:") for note in notes if note.startswith("References:")), "")
    accession = block.value("AN")
    urls = [
        url.rstrip(";")
        for tag in ("UR", "L2", "LK", "UL", "US")
        for url in " ".join(block.values(tag)).split()
    ]
    dois = [block.value(tag) for tag in ("DO", "DOI", "DI", "L3", "M3")] + [
        url for url in urls if "doi.org/" in url
    ]
    dates = [date for tag in ("PY", "Y1", "YR", "DA") for date in block.values(tag)]
    # Ovid gives each reference an M1 line.
    cited = [value for value in block.values("M1") if len(value) > 30 and fields.parse_year(value)]
    return Description(
        key=block.value("ID"),
        database_id=accession if accession.startswith("WOS:") else "",
        title=block.value("TI", "T1", "CT") or (block.value("BT") if block.value("TY") == "BOOK" else ""),
        abstract=" ".join(dict.fromkeys(block.values("AB", "N2"))),
        year=max(dates, key=lambda date: bool(fields.parse_year(date)), default=""),
        authors=people_in(_unescaped(block.lines("AU", "A1", "A2", "ED"))),
        venue=block.value("JF", "T2", "JO", "JA", "J2", "SO"),
        booktitle=block.value("BT", "C3") if block.value("TY") != "BOOK" else "",
        pages=page_range(block.value("SP", "PG"), block.value("EP")),
        url=next((url for url in urls if url.startswith("http")), ""),
        doi=next(filter(fields.parse_doi, dois), ""),
        language=block.value("LA"),
        keywords=_keywords(block.lines("KW", "K1", "KY")),
        notes=" ".join(notes),
        references=block.lines("CR") + split_references(listed) + (cited if len(cited) > 1 else []),
    )


def _keywords(lines: list[str]) -> list[str]:
    keywords = [keyword for line in _unescaped(lines) for keyword in line.split(";")]
    # Subject headings have a star if they are major, and their qualifiers after a slash.
    are_headings = any("*" in keyword for keyword in keywords)
    return [re.sub(r"^\s*\*|/\*?[a-z].*", "", keyword) for keyword in keywords] if are_headings else keywords


def _describe_endnote(block: _Block) -> Description:
    urls = " ".join(block.values("%U")).split()
    return Description(
        key=block.value("%F"),
        title=block.value("%T"),
        abstract=" ".join(block.values("%X")),
        year=block.value("%D", "%8"),
        authors=people_in(_unescaped(block.lines("%A", "%E"))),
        venue=block.value("%J", "%B"),
        pages=block.value("%P"),
        url=urls[0] if urls else "",
        doi=block.value("%R"),
        language=block.value("%G"),
        keywords=_keywords(lines) if len(lines := block.lines("%K")) != 1 else split_keywords(lines[0]),
        notes=block.value("%Z"),
    )


def _describe_medline(block: _Block) -> Description:
    pmid = block.value("PMID")
    identifiers = block.values("LID") + block.values("AID")
    headings = [heading.partition("/")[0].lstrip("*") for heading in block.values("MH")]
    return Description(
        database_id=pmid,
        title=block.value("TI", "BTI", "TT"),
        abstract=block.value("AB", "OAB"),
        year=block.value("DP"),
        authors=in_given_order(block.values("FAU", "AU")) or block.values("CN"),
        pages=block.value("PG"),
        retracted="Retracted Publication" in block.values("PT"),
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
        pages=page_range(block.value("BP"), block.value("EP")),
        retracted="Retracted Publication" in block.value("DT"),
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
    Dialect(
        re.compile(r"^%0 \w.*\n+%\S ", re.MULTILINE),
        re.compile(r"(%[^\sa-z])(?:\s|$)"),
        "%0",
        "",
        _describe_endnote,
        indents=False,
    ),
    # RefWorks and the Cochrane Library, with tags of RIS's kind.
    Dialect(
        re.compile(r"^RT [A-Z].*\n+(?:SR|ID|A1|T1) ", re.MULTILINE),
        re.compile(r"([A-Z][A-Z0-9])(?:\s|$)"),
        "RT",
        "",
        _describe_ris,
        indents=False,
    ),
    Dialect(
        re.compile(r"^Record #\d+ of \d+\s+ID: ", re.MULTILINE),
        re.compile(r"([A-Z]{2,3}): "),
        "ID",
        "",
        _describe_ris,
        indents=True,
    ),
)
