"""Queries, relevance judgments and runs, in the layouts of TREC and BEIR."""

import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from conceptatlas.ask.search.line_files import LineFile, Row, unquoted
from conceptatlas.errors import InputError, UnreadableError
from conceptatlas.store.controls import visible
from conceptatlas.store.text_files import decode

Ranking = Sequence[tuple[str, float]]

# Headings and JSON keys, in lower case and without punctuation. The earlier is preferred.
_QUERY_ID = ("queryid", "qid", "topicid", "id", "topic")
_QUERY_TEXT = ("text", "query", "question", "title")
_DOCUMENT_ID = ("corpusid", "docid", "documentid", "docno", "pid", "document", "doc")
_GRADE = ("score", "relevance", "rel", "grade", "label")
_SPACE = re.compile(r"\s")


def read_queries(path: str | Path) -> dict[str, str]:
    """JSON Lines with `_id` and `text`, a table with such headings, or lines of an id and a query."""
    file = LineFile(path)
    if file.lines[0][1].startswith(("{", "[")):
        rows = list(_json_queries(file))
    elif (headed := file.by_headings([_QUERY_ID, _QUERY_TEXT])) is not None:
        rows = headed
    else:
        rows = list(_bare_queries(file))
    queries: dict[str, str] = {}
    for number, (identifier, spaced) in rows:
        text = " ".join(spaced.split())
        if not identifier or not text:
            raise file.fault(number, "a query needs an id and a text.")
        if queries.setdefault(identifier, text) != text:
            raise file.fault(number, f"another query already has the id {identifier!r}.")
    return queries


def _json_queries(file: LineFile) -> Iterator[Row]:
    for number, line in file.lines:
        try:
            given = json.loads(line).items()
        except (ValueError, AttributeError, RecursionError) as error:
            raise file.fault(number, "this is not a JSON object on one line.") from error
        record = {
            re.sub(r"[\W_]", "", key).lower(): str(value).strip() for key, value in given if value is not None
        }
        yield (
            number,
            [next((record[key] for key in keys if key in record), "") for keys in (_QUERY_ID, _QUERY_TEXT)],
        )


def _bare_queries(file: LineFile) -> Iterator[Row]:
    for number, line in file.lines:
        identifier, separator, text = [*re.split(r"( *[\t,;]\s*| +)", line, maxsplit=1), "", ""][:3]
        if not separator.strip(" ") and identifier.isalpha():
            raise file.fault(
                number, f"{identifier!r} does not look like an id. Write an id, a tab and the query."
            )
        # A spreadsheet pads its rows with its own separator.
        text = text.rstrip(f"{separator} ")
        if "\t" in separator and "\t" in text:
            raise file.fault(number, "it has more than an id and a query. Add the headings `id` and `text`.")
        yield number, [unquoted(identifier), unquoted(text)]


def read_judgments(path: str | Path) -> dict[str, dict[str, float]]:
    """Each query's documents and their grades."""
    file = LineFile(path)
    headed = file.by_headings([(*_QUERY_ID, "query"), _DOCUMENT_ID, _GRADE])
    judgments: dict[str, dict[str, float]] = {}
    for number, (query, document, cell) in _bare_judgments(file) if headed is None else headed:
        if not query or not document:
            raise file.fault(number, "a judgment needs a query's id and a document's id.")
        grade = file.number(number, cell, "grade")
        if judgments.setdefault(query, {}).setdefault(document, grade) != grade:
            raise file.fault(number, f"{document!r} already has another grade for the query {query!r}.")
    return judgments


def _bare_judgments(file: LineFile) -> Iterator[Row]:
    first = file.lines[0][1]
    separator = next((mark for mark in "\t;," if first.count(mark) >= 2), None)
    rows = file.cells(separator) if separator else ((number, line.split()) for number, line in file.lines)
    for number, cells in rows:
        if len(cells) not in (3, 4):
            raise file.fault(number, "a judgment is `query document grade`, or `query 0 document grade`.")
        # Some old collections write `query document 0 0`, which must not pass for judgments of document 0.
        if len(cells) == 4 and cells[1] not in ("0", "Q0") and cells[2] in ("0", "1"):
            raise file.fault(number, "the second of four columns must be 0, and the third the document's id.")
        yield number, [cells[0], *cells[-2:]]


def read_run(path: str | Path) -> dict[str, list[tuple[str, float]]]:
    """Each query's documents and scores, best first, from `query Q0 document rank score name`."""
    file = LineFile(path)
    run: dict[str, list[tuple[str, float]]] = {}
    for number, line in file.lines:
        cells = line.split()
        if len(cells) != 6:
            raise file.fault(number, "a line of a TREC run is `query Q0 document rank score name`.")
        query, document = (cell.replace("%20", " ") for cell in (cells[0], cells[2]))
        run.setdefault(query, []).append((document, file.number(number, cells[4], "score")))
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
