"""The missing works, for a reference manager or a spreadsheet."""

from collections.abc import Sequence

from conceptatlas.ask.browse.records import Work
from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.show.escaping.spreadsheet import csv_text
from conceptatlas.show.lists.bibliographies import bibtex_of, ris_of

FORMATS = ("bibtex", "ris", "csv")
_COLUMNS = ("id", "title", "year", "doi", "cited_by", "url")


def works_as(works: Sequence[Work], format_name: str) -> str:
    if format_name == "csv":
        rows = [(*(getattr(work, name) for name in _COLUMNS), "; ".join(work.authors)) for work in works]
        return csv_text((*_COLUMNS, "authors"), rows)
    noted = [
        (
            Entry(
                work.id, work.title, work.year, "", 0, authors=tuple(work.authors), url=work.url, doi=work.doi
            ),
            f"Cited by {work.cited_by:,} of the atlas's papers.",
            list[str](),
        )
        for work in works
    ]
    return bibtex_of(noted) if format_name == "bibtex" else ris_of(noted)
