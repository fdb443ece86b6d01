"""Tell a file's format from its content, and hand it to that format's reader."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from conceptatlas.errors import UnreadableError
from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.bibtex import read_bibtex
from conceptatlas.read.formats.delimited import read_delimited, sniff
from conceptatlas.read.formats.json_files import read_json
from conceptatlas.read.formats.prose import read_prose
from conceptatlas.read.formats.tagged import DIALECTS, read_tagged
from conceptatlas.read.records import Finding, Problem

Reader = Callable[[SourceFile], Iterator[Finding]]
_KNOWN = (
    "The formats are BibTeX, RIS, CSL-JSON, JSON Lines, CSV, TSV, xlsx, Web of Science, PubMed, EndNote, "
    "OpenAlex, Semantic Scholar, Crossref, PDF, Markdown, plain text and the ACL Anthology's XML."
)
_NOT_READ = {
    b"\xd0\xcf\x11\xe0": "it is an old or locked Office file (.xls, .doc). Save it as .xlsx, CSV or PDF.",
    b"{\\rtf": "it is rich text (RTF). Save it as plain text.",
    b"SQLite format 3": "it is a database. Export the library as BibTeX, RIS or CSL-JSON.",
    b"Rar!\x1a": "it is a RAR archive. Unpack it first.",
    b"7z\xbc\xaf": "it is a 7-Zip archive. Unpack it first.",
    b"\xfd7zXZ": "it is packed with xz. Unpack it first.",
    b"BZh9": "it is packed with bzip2. Unpack it first.",
    b"PAR1\x15": "it is a Parquet file. Save it as JSON Lines or CSV.",
    b"version https://git-lfs": "it is a Git LFS pointer, not the file itself. Run git lfs pull.",
}
_PROMISED = {
    ".bib": "no BibTeX entry (@article{...}) was found in it.",
    ".ris": 'no RIS record (from "TY  - " to "ER  - ") was found in it.',
    ".nbib": 'no MEDLINE record ("PMID- ...") was found in it.',
    ".enw": 'no EndNote record ("%0 Journal Article") was found in it.',
    ".pdf": "it is not a PDF, whatever its name. Get it again.",
}
_JSON = (".json", ".jsonl", ".ndjson")
_TABLE = (".csv", ".tsv", ".tab")
_MARKDOWN = (".md", ".markdown", ".mdx", ".qmd", ".rmd")
_TEXT = (".txt", ".text", ".rst", "")
_JSON_OPENING = re.compile(r'(?:(?:#|//|```)[^\n]*+\n\s*+)*+(?:\[\s*+)?(?:\{\s*+["}]|\]\s*$)')
_XML_OPENING = re.compile(
    r"<\?xml|<!--.{0,2000}?-->\s*<collection|<!DOCTYPE (?!html)|<(?:collection|xml|PubmedArticleSet)\b",
    re.DOTALL,
)
_BIBTEX_ENTRY = re.compile(r"^[ \t]*@[A-Za-z]{2,30}[ \t]*[{(]", re.MULTILINE)
_HEAD = 200_000
# Prose may quote an entry, so in a text file the first one must come this early.
_PREAMBLE = 1000


def read_file(source: SourceFile, columns: Mapping[str, str]) -> Iterator[Finding]:
    """Any file but a zip, which may be a folder or a workbook."""
    if re.search(rb"^(?:\xef\xbb\xbf)?\s*%PDF-", source.data[:1024], re.MULTILINE):
        from conceptatlas.read.pdf.paper import read_pdf

        yield from read_pdf(source)
        return
    for signature, cause in _NOT_READ.items():
        if source.data.startswith(signature):
            raise UnreadableError(cause)
    if source.data[257:262] == b"ustar":
        raise UnreadableError("it is a tar archive. Unpack it first, or pack it as a zip file.")
    reader = _text_reader(source, columns)
    if warning := source.decoded[1]:
        yield Problem(source.name, "", warning, skipped=False)
    yield from reader(source)


def _text_reader(source: SourceFile, columns: Mapping[str, str]) -> Reader:
    head = source.text.lstrip()[:_HEAD]
    suffix = source.plain_name.suffix.lower()
    if not re.fullmatch(r"\.[a-z][a-z0-9]{0,8}", suffix):
        suffix = ""
    if not head:
        raise UnreadableError("it is empty.")
    if _XML_OPENING.match(head) or (suffix == ".xml" and head.startswith("<")):
        from conceptatlas.read.formats.xml_files import read_xml

        return read_xml
    if _JSON_OPENING.match(head):
        return read_json
    if re.match(r"(?i)<!doctype html|<html", head):
        raise UnreadableError(
            "it is a web page. If a download failed, get the file again; else save it as PDF."
        )
    table = partial(read_delimited, columns=columns)
    start, reader = _first_record(head)
    separator, headings, named_fields = sniff(head[:start], columns)
    if (
        named_fields >= 1.5
        and suffix not in _MARKDOWN
        and (suffix in _TABLE or _heads_a_table(head, separator, headings))
    ):
        return table
    if reader and _is_early(head[:start], suffix):
        return reader
    if suffix in _TABLE or (suffix in _TEXT and _has_columns(head)):
        return table
    if suffix in _JSON:
        return read_json
    if suffix in _MARKDOWN + _TEXT:
        return partial(read_prose, markdown=suffix in _MARKDOWN or head.startswith(("# ", "---\n")))
    raise UnreadableError(_PROMISED.get(suffix, f"it is of no known format. {_KNOWN}"))


def _first_record(head: str) -> tuple[int, Reader | None]:
    signatures: list[tuple[re.Pattern[str], Reader]] = [(_BIBTEX_ENTRY, read_bibtex)]
    signatures += [(dialect.signature, partial(read_tagged, dialect=dialect)) for dialect in DIALECTS]
    start, first = len(head), None
    for signature, reader in signatures:
        if match := signature.search(head, 0, start):
            start, first = match.start(), reader
    return start, first


def _is_early(preamble: str, suffix: str) -> bool:
    if suffix in _MARKDOWN:
        return not preamble.strip()
    prose = sum(len(line) for line in preamble.split("\n") if not re.match(r"%|[A-Z][A-Z0-9]  -", line))
    return suffix not in _TEXT or prose <= _PREAMBLE


def _heads_a_table(head: str, separator: str, headings: list[str]) -> bool:
    """A sentence may list "title, authors, year" too, but the lines after it have no such columns."""
    lines = [line for line in head.split("\n")[:60] if line.strip()]
    wide = sum(line.count(separator) >= len(headings) - 1 for line in lines)
    return wide >= min(len(lines), max(2, len(lines) // 4))


def _has_columns(head: str) -> bool:
    """A table with unknown headings is still no prose."""
    lines = [line.strip() for line in head.split("\n")[:20] if line.strip()]
    counts = ({line.count(separator) for line in lines} for separator in "\t;")
    return len(lines) >= 3 and any(len(found) == 1 and min(found) >= 2 for found in counts)
