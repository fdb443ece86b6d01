"""A reading list in each of its formats."""

import dataclasses
import json
from collections.abc import Callable

from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas.errors import InputError
from conceptatlas.show.escaping.spreadsheet import csv_text
from conceptatlas.show.lists.bibliographies import as_bibtex, as_ris
from conceptatlas.show.lists.diagrams import as_mermaid, as_svg
from conceptatlas.show.lists.prose import as_markdown, as_text
from conceptatlas.store.controls import json_safe


@dataclasses.dataclass(frozen=True)
class Format:
    media_type: str
    suffix: str
    write: Callable[[ReadingList], str]


def _as_json(reading_list: ReadingList) -> str:
    return json_safe(json.dumps(dataclasses.asdict(reading_list), indent=2, ensure_ascii=False)) + "\n"


def _as_csv(reading_list: ReadingList) -> str:
    names = {step.number: step.name for step in reading_list.steps}
    plain = ("id", "title", "year", "venue", "url", "doi", "role", "reason")
    rows = [
        (place, names[entry.step], *(getattr(entry, field) for field in plain), "; ".join(entry.authors))
        for place, entry in enumerate(reading_list.entries, 1)
    ]
    return csv_text(("order", "step", *plain, "authors"), rows)


FORMATS = {
    "text": Format("text/plain", ".txt", as_text),
    "json": Format("application/json", ".json", _as_json),
    "markdown": Format("text/markdown", ".md", as_markdown),
    "csv": Format("text/csv", ".csv", _as_csv),
    "bibtex": Format("application/x-bibtex", ".bib", as_bibtex),
    "ris": Format("application/x-research-info-systems", ".ris", as_ris),
    "svg": Format("image/svg+xml", ".svg", as_svg),
    "mermaid": Format("text/vnd.mermaid", ".mmd", as_mermaid),
}


def render(reading_list: ReadingList, format_name: str) -> str:
    if format_name not in FORMATS:
        raise InputError(f"A reading list has no format {format_name!r}. Choose from {', '.join(FORMATS)}.")
    return FORMATS[format_name].write(reading_list)
