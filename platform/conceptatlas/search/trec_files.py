"""Queries, relevance judgments and runs, in the layouts of TREC and BEIR."""

import csv
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from conceptatlas.errors import InputError
from conceptatlas.formats.controls import visible
from conceptatlas.readers.decoding import decode
from conceptatlas.readers.files import Entry, find_files, open_entry
from conceptatlas.readers.records import Problem, UnreadableError

Ranking = Sequence[tuple[str, float]]

_ID_KEYS = ("_id", "id", "qid", "query_id", "query-id")
_TEXT_KEYS = ("text", "query", "title", "question")
_HEADING = re.compile(r"_?(q|query|topic|doc|document|corpus)?[-_ ]?(id|no)|query|topic", re.IGNORECASE)
_SEPARATOR_HINT = re.compile(r'"?sep=.', re.IGNORECASE)
_ITERATION = re.compile("Q?0")
_SPACE = re.compile(r"\s")


def read_queries(path: str | Path) -> dict[str, str]:
    """JSON Lines with `_id` and `text`, or lines of an id and a query."""
    lines = _lines(path)
    pairs = _json_queries(path, lines) if lines[0][1].startswith("{") else _tabled_queries(path, lines)
    queries: dict[str, str] = {}
    for number, identifier, text in pairs:
        if not identifier or not text:
            raise _fault(path, number, "a query needs an id and a text.")
        if queries.setdefault(identifier, text) != text:
            raise _fault(path, number, f"another query already has the id {identifier!r}.")
    return queries


def _json_queries(path: str | Path, lines: list[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    for number, line in lines:
        try:
            record = {key.lower(): value for key, value in json.loads(line).items() if value is not None}
        except (ValueError, AttributeError, RecursionError) as error:
            raise _fault(path, number, "this is not a JSON object on one line.") from error
        identifier, text = (
            next((str(record[key]).strip() for key in keys if key in record), "")
            for keys in (_ID_KEYS, _TEXT_KEYS)
        )
        yield number, identifier, text


def _tabled_queries(path: str | Path, lines: list[tuple[int, str]]) -> Iterator[tuple[int, str, str]]:
    for number, line in lines:
        identifier, separator, text = [*re.split(r"( *[\t,;]\s*| +)", line, maxsplit=1), "", ""][:3]
        if not separator.strip(" ") and identifier.isalpha() and not _HEADING.fullmatch(identifier):
            raise _fault(
                path, number, f"{identifier!r} does not look like an id. Write an id, a tab and the query."
            )
        if number != lines[0][0] or not _HEADING.fullmatch(_unquoted(identifier)):
            yield number, _unquoted(identifier), _unquoted(text.rstrip("\t,; "))


def _unquoted(cell: str) -> str:
    quoted = re.fullmatch(r'"((?:[^"]|"")*)"', cell)
    return quoted[1].replace('""', '"').strip() if quoted else cell


def read_judgments(path: str | Path) -> dict[str, dict[str, float]]:
    """Each query's documents and their grades, from `query document grade` or `query 0 document grade`."""
    lines = _lines(path)
    judgments: dict[str, dict[str, float]] = {}
    for number, line in lines:
        cells = _cells(path, number, line)
        if len(cells) not in (3, 4) or not all(cells):
            raise _fault(path, number, "a judgment is `query document grade`, or `query 0 document grade`.")
        if number == lines[0][0] and _HEADING.fullmatch(cells[0]):
            _check_headings(path, number, cells)
            continue
        if (
            len(cells) == 4
            and cells[-1] == "0"
            and cells[-2] in "01234"
            and not _ITERATION.fullmatch(cells[1])
        ):
            raise _fault(
                path, number, "the second of four columns must be 0, and the third the document's id."
            )
        query, document, grade = cells[0], cells[-2], _number(path, number, cells[-1], "grade")
        if judgments.setdefault(query, {}).setdefault(document, grade) != grade:
            raise _fault(path, number, f"{document!r} already has another grade for the query {query!r}.")
    return judgments


def _check_headings(path: str | Path, number: int, headings: list[str]) -> None:
    if not re.match(r"(?i)doc|corpus|p(assage|aper|id)|did", headings[-2]) or not re.match(
        "(?i)q|t", headings[0]
    ):
        raise _fault(
            path, number, "the columns must be the query's id, the document's id and the grade, in order."
        )


def read_run(path: str | Path) -> dict[str, list[tuple[str, float]]]:
    """Each query's documents and scores, best first, from `query Q0 document rank score name`."""
    run: dict[str, list[tuple[str, float]]] = {}
    for number, line in _lines(path):
        cells = line.split()
        if len(cells) != 6:
            raise _fault(path, number, "a line of a TREC run is `query Q0 document rank score name`.")
        query, document = (cell.replace("%20", " ") for cell in (cells[0], cells[2]))
        run.setdefault(query, []).append((document, _number(path, number, cells[4], "score")))
    return {query: sorted(hits, key=lambda hit: -hit[1]) for query, hits in run.items()}


def read_run_with_queries(run: str | Path, queries: str | Path) -> dict[str, tuple[str, Ranking]]:
    hits, texts = read_run(run), read_queries(queries)
    if absent := sorted(hits.keys() - texts.keys()):
        raise InputError(f"{run} has hits for the query {absent[0]!r}, which {queries} lacks.")
    return {query: (texts[query], own) for query, own in hits.items()}


def ids_in(piped: bytes) -> list[str]:
    """One id to a line."""
    try:
        text, _ = decode(piped)
    except UnreadableError as error:
        raise InputError(f"Standard input: {error.cause}") from error
    return [line.strip() for line in text.split("\n") if line.strip()]


def run_text(rankings: Mapping[str, Ranking], name: str) -> str:
    """trec_eval orders by score, and breaks ties in its own way, so the scores are made to fall strictly."""
    lines = []
    for query, ranking in rankings.items():
        millionths = math.inf
        for rank, (document, score) in enumerate(ranking, 1):
            millionths = min(round(score * 1e6), millionths - 1)
            lines.append(f"{_token(query)} Q0 {_token(document)} {rank} {millionths / 1e6:.6f} {name}\n")
    return "".join(lines)


def _token(identifier: str) -> str:
    return _SPACE.sub("%20", visible(identifier))


def _lines(path: str | Path) -> list[tuple[int, str]]:
    """The numbered lines that hold something."""
    if Path(path).is_dir():
        raise InputError(f"{path} is a folder. Name the file in it.")
    (entry,) = find_files([path])
    assert isinstance(entry, Entry)
    try:
        text = open_entry(entry).text
    except UnreadableError as error:
        raise InputError(f"{path}: {error.cause}") from error
    stripped = enumerate((line.strip() for line in text.split("\n")), 1)
    lines = [
        (number, line)
        for number, line in stripped
        if line.strip('\t,;" ') and not line.startswith("# ") and not _SEPARATOR_HINT.match(line)
    ]
    if not lines:
        raise InputError(f"{path} is empty.")
    return lines


def _cells(path: str | Path, number: int, line: str) -> list[str]:
    """An id may hold a comma, so a line that white space alone splits into enough cells is split there."""
    spaced = re.split(r"[ \t]+", line)
    if "\t" not in line and len(spaced) >= 3 and not re.search(r'[,;] | [,;]|^"', line):
        return spaced
    separator = next((mark for mark in "\t;," if mark in line), " ")
    try:
        cells = next(csv.reader([line.rstrip(separator)], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise _fault(path, number, f"{error}.") from error
    return spaced if separator == "\t" and len(cells) < 3 else [cell.strip() for cell in cells]


def _number(path: str | Path, number: int, cell: str, what: str) -> float:
    try:
        value = float(cell)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise _fault(path, number, f"the {what} {cell[:40]!r} is not a number such as 1 or 0.5.")
    return value


def _fault(path: str | Path, number: int, cause: str) -> InputError:
    return InputError(str(Problem(str(path), f"line {number}", cause)))
