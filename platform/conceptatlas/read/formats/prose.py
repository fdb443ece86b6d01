"""Markdown and plain text: one file is one document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from conceptatlas.read import fields, limits
from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.json_records import read_object
from conceptatlas.read.records import Finding, IdKind, Problem, Record
from conceptatlas.store.documents import Document

ABSTRACT_HEADING = re.compile(
    r"(?i)(?:abstract|a b s t r a c t|summary|résumé|zusammenfassung|resumen|摘 ?要)"
)
REFERENCES_HEADING = re.compile(
    r"(?i)(?:[\dIVX]{1,4}\.? )?(?:references?(?: cited| and notes)?|bibliography|works cited|literature cited"
    r"|bibliographical references|références|literatur(?:verzeichnis)?|referencias|参考文献)[:.]?"
)
_FRONT_MATTER = re.compile(r"---[ \t]*\n(.{0,50000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
_WIKI_LINK = re.compile(r"!?\[\[(?:[^\[\]|]{1,300}\|)?([^\[\]|]{1,300})\]\]")
_LONGEST_TITLE = 250
Block = tuple[bool, str]  # whether it is a heading, and its text


def read_prose(source: SourceFile, *, markdown: bool) -> Iterator[Finding]:
    text = source.text.strip()
    limits.check_record_size(source.name, "", len(text))
    stated: dict[str, Any] = {}
    if front_matter := _FRONT_MATTER.match(text):
        try:
            stated, text = _load_front_matter(front_matter[1]), text[front_matter.end() :]
        except ValueError as error:
            yield Problem(
                source.name, "line 1", f"{error}, so it is read as text.", skipped=False, damaged=True
            )
    blocks = _markdown_blocks(text) if markdown else _plain_blocks(text)
    found = _document(blocks, has_title=bool(stated.get("title")))
    name = fields.storable(source.plain_name.stem)
    item: dict[str, Any] = {"title": found.title or name, "abstract": found.abstract, "text": found.text}
    item |= {"references": list(found.references), "keywords": stated.get("tags")} | stated
    for finding in read_object(source.name, "", item):
        if isinstance(finding, Record) and not finding.document.id:
            finding = finding._replace(document=replace(finding.document, id=name), kind=IdKind.FILE_NAME)
        yield finding


def _load_front_matter(source: str) -> dict[str, Any]:
    import yaml

    try:
        # Aliases can multiply a few lines into gigabytes, and nobody's front matter needs them.
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(source, yaml.BaseLoader)):
            raise ValueError("its front matter uses YAML aliases")
        values = yaml.load(source, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, OverflowError) as error:
        raise ValueError("its front matter is not valid YAML") from error
    if not isinstance(values, dict):
        raise ValueError("its front matter is not a list of names and values")
    return {name.lower(): value for name, value in values.items() if value}


def _plain_blocks(text: str) -> list[Block]:
    blocks = []
    for index, paragraph in enumerate(re.split(r"\n[ \t]*\n", text.strip())):
        lines = [line.strip() for line in paragraph.split("\n") if re.search(r"[^\s=_*-]", line)]
        if index == 0 and lines and len(lines[0]) <= _LONGEST_TITLE and _stands_alone(lines):
            blocks.append((True, re.sub(r"(?i)^(?:#+ |title: ?)", "", lines.pop(0))))
        if lines and (
            ABSTRACT_HEADING.fullmatch(lines[0].rstrip(":.")) or REFERENCES_HEADING.fullmatch(lines[0])
        ):
            blocks.append((True, lines.pop(0)))
            if REFERENCES_HEADING.fullmatch(blocks[-1][1]):
                blocks += [(False, line) for line in lines]
                continue
        if lines:
            blocks.append((False, _unwrapped(lines)))
    return blocks


def _stands_alone(lines: list[str]) -> bool:
    """A first line that runs on into the second is the start of a paragraph, not a title."""
    return len(lines) == 1 or not (lines[1][0].islower() or lines[0].endswith(","))


def _unwrapped(lines: list[str]) -> str:
    """A line break inside a sentence is a space; the others may part a list or a heading."""
    joined = [lines[0]]
    for previous, line in pairwise(lines):
        runs_on = line[0].islower() or (len(previous) > 55 and previous[-1] not in ".!?:")
        joined += [" " if runs_on else "\n", line]
    return "".join(joined)


def _markdown_blocks(text: str) -> list[Block]:
    from markdown_it import MarkdownIt

    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(_WIKI_LINK.sub(r"\1", text))
    blocks = []
    for previous, token in pairwise(tokens):
        if token.type != "inline":
            continue
        pieces = [
            " " if child.type.endswith("break") else child.content
            for child in token.children or ()
            if child.type not in ("image", "html_inline")
        ]
        if content := fields.one_line("".join(pieces)):
            blocks.append((previous.type == "heading_open", content))
    return blocks


def _document(blocks: list[Block], *, has_title: bool) -> Document:
    title, section = "", ""
    parts: dict[str, list[str]] = {"": [], "abstract": [], "references": []}
    for index, (is_heading, text) in enumerate(blocks):
        label = ABSTRACT_HEADING.match(text) if index < 10 and not parts["abstract"] else None
        if is_heading and label and not text[label.end() :].strip(":. "):
            section = "abstract"
        elif is_heading and REFERENCES_HEADING.fullmatch(text):
            section = "references"
        elif is_heading and index == 0 and not has_title:
            title = text
        elif not is_heading and label and text.startswith((":", ".", "—"), label.end()):
            parts["abstract"].append(text[label.end() + 1 :].strip())
        else:
            section = "" if is_heading else section
            parts[section].append(text)
            section = "" if section == "abstract" else section
    body = "\n".join(parts[""])
    return Document("", title, " ".join(parts["abstract"]), body, references=tuple(parts["references"]))
