"""A paper's reference list: where it is, and one string for each entry."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from conceptatlas.read import fields
from conceptatlas.read.formats.prose import REFERENCES_HEADING
from conceptatlas.read.pdf.lines import Line
from conceptatlas.read.pdf.text import Joiner

_LABEL = re.compile(
    r"\[(\d{1,3})\]\s*|\((\d{1,3})\)\s+|(\d{1,3})(?:\.?\s+|\.?(?=[A-Z][a-z.]))|\[[A-Z][\w+]{1,15}\]\s+"
)
_AFTER_THE_LIST = re.compile(
    r"(?i:appendi(?:x|ces)|supplementary materials?)\b.{0,80}|(?:Table|Figure|Fig\.) [A-Z]?\d{1,2}"
    r"|(?i:acknowledge?ments?|author (?:contributions|biograph\w+)|figure (?:legends|captions)|publisher['’]s note)\W*"
    r"|(?:Cite this article|How to cite this|Submit your (?:next )?manuscript|Received:? (?:\d|\w+ \d)).*"
    r"|.* received (?:the|his|her) .*degree.*"
)
_SAME_AUTHORS = re.compile(r"[—–_-]{2,}|—")
_UNDATED = re.compile(r"(?i)in press|forthcoming|to appear|submitted|n\.d\.|https?:|www\.|arxiv|\b10\.\d{4}")


def split_references(lines: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """The list runs from its heading to the next heading, which opens an appendix or another chapter."""
    body: list[Line] = []
    references: list[Line] = []
    size = 0.0
    for index, line in enumerate(lines):
        if REFERENCES_HEADING.fullmatch(" ".join(line.text.split())) and not line.text[0].islower():
            following = lines[index + 1 : index + 21]
            if any(fields.parse_year(entry.text) for entry in following):
                size = max(entry.size for entry in following[:2])
                continue
        if line.text[0].isupper() and (line.size > 1.08 * size or _AFTER_THE_LIST.fullmatch(line.text)):
            size = 0
            if line.text.startswith("Cite this") and references and references[-1].text.startswith("doi:"):
                references.pop()  # The paper's own.
        (references if size else body).append(line)
    return (body, references) if references else _split_unheaded(lines)


def _split_unheaded(lines: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """Physics journals print a numbered list under a rule, with no heading."""
    for start in reversed([index for index, line in enumerate(lines) if _number(line) == 1]):
        listed = [line for line in lines[start:] if abs(line.size - lines[start].size) < 0.3]
        entries = _numbered(listed)
        dated = sum(any(fields.parse_year(line.text) for line in entry) for entry in entries)
        if len(entries) >= 4 and dated > 0.7 * len(entries) and len(listed) < 6 * len(entries):
            taken = set(map(id, listed))
            return [line for line in lines if id(line) not in taken], listed
    return list(lines), []


def entries_of(lines: Sequence[Line], joiner: Joiner) -> Iterator[tuple[str, str]]:
    """Each entry's label, if it has one, and its text."""
    is_numbered = bool(lines) and _number(lines[0]) is not None
    authors = ""
    for group in _numbered(lines) if is_numbered else _hanging(lines):
        text = joiner.sentence(group)
        label = _LABEL.match(text) if is_numbered or text.startswith("[") else None
        text = text[label.end() :] if label else text
        if dashes := _SAME_AUTHORS.match(text):
            text = authors + text[dashes.end() :]
        authors = re.split(r"[.,]? \(?(?:19|20)\d\d|(?<=[a-z]{2})\. ", text)[0]
        # What has no number, date or address is a caption or a note that strayed into the list.
        if label or fields.parse_year(text) or _UNDATED.search(text):
            yield label[0].strip("[](). ") if label else "", text


def _number(line: Line) -> int | None:
    label = _LABEL.match(line.text)
    return int(label[label.lastindex]) if label and label.lastindex else None


def _numbered(lines: Sequence[Line]) -> list[list[Line]]:
    """Only the next number starts an entry, since a line may also start with a page or a volume."""
    groups: list[list[Line]] = []
    last, form = 0, ""
    for line in lines:
        number, label = _number(line), _LABEL.match(line.text)
        shape = re.sub(r"[\d\s]", "", label[0]) if label else ""
        if not groups or (number and shape == form and (0 < number - last <= 2 or shape == "[]")):
            groups.append([])
            last, form = number or 0, shape
        groups[-1].append(line)
    return groups


def _hanging(lines: Sequence[Line]) -> list[list[Line]]:
    """An entry starts at a line that hangs out (or is indented, if the first is), or else after a full stop."""
    edges: dict[tuple[int, int], list[float]] = defaultdict(list)
    for line in lines:
        edges[line.page, line.column].append(line.left)
    margins = {place: min(lefts) for place, lefts in edges.items() if max(lefts) - min(lefts) > 3}
    is_indented = len(lines) > 1 and 3 < lines[0].left - min(edges[lines[0].page, lines[0].column]) < 40
    groups: list[list[Line]] = []
    for index, line in enumerate(lines):
        last = lines[index - 1]
        if (line.page, line.column) in margins:
            starts = (line.left < margins[line.page, line.column] + 3) != is_indented
        else:
            has_date = bool(groups) and any(fields.parse_year(earlier.text) for earlier in groups[-1])
            is_apart = line.baseline - last.baseline > 1.45 * line.size
            opens_with_name = re.match(r"[^\W\d_][\w'’ -]*(?:,| [A-Z]{1,2}\b| and )|[A-Z]\. ", line.text)
            starts = (
                line.text[0].isupper()
                and has_date
                and (is_apart or bool(opens_with_name and last.text[-1] in ".)"))
            )
        if starts or not groups:
            groups.append([])
        groups[-1].append(line)
    return groups
