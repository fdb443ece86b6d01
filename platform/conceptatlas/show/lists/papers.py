"""Any papers, such as a search's hits or the whole library, for a reference manager or a spreadsheet."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.results import Entry
from conceptatlas.errors import InputError
from conceptatlas.show.escaping.spreadsheet import csv_text
from conceptatlas.show.lists.bibliographies import Noted, bibtex_of, ris_of
from conceptatlas.store.snapshot import Snapshot

_COLUMNS = ("id", "title", "year", "authors", "venue", "booktitle", "book", "url", "doi")
_BATCH = 5000


def _csv_of(noted: Noted) -> str:
    def cells(entry: Entry, keywords: list[str]) -> Iterator[Any]:
        for value in (*(getattr(entry, name) for name in _COLUMNS), entry.abstract, keywords):
            yield "; ".join(value) if isinstance(value, list | tuple) else value

    rows = (list(cells(entry, keywords)) for entry, _, keywords in noted)
    return csv_text((*_COLUMNS, "abstract", "keywords"), rows)


WRITERS = {"bibtex": bibtex_of, "ris": ris_of, "csv": _csv_of}


def bibliography(snapshot: Snapshot, ids: Iterable[str], format: str) -> str:
    if format not in WRITERS:
        raise InputError(f"A bibliography has no format {format!r}. Choose from {', '.join(WRITERS)}.")
    return WRITERS[format](_noted(snapshot, list(map(snapshot.names.document, dict.fromkeys(ids)))))


def write_library(format: str, snapshot: Snapshot, path: Path) -> None:
    ids = snapshot.corpus.column("documents", "id").to_pylist()
    text = WRITERS[format](_noted(snapshot, sorted(range(len(ids)), key=ids.__getitem__)))
    path.write_text(text, encoding="utf-8", newline="")


def _noted(snapshot: Snapshot, rows: list[int]) -> Noted:
    """A paper's keywords are its own, and then its map's concepts."""
    noted, booktitles = [], snapshot.corpus.column("documents", "booktitle")
    for start in range(0, len(rows), _BATCH):
        ids = facts.ids_of(snapshot, "documents", batch := rows[start : start + _BATCH])
        papers = facts.documents(snapshot, ids)
        maps = {each["id"]: each["concepts"] for each in snapshot.rows("map_names", ids=ids)}
        for row, identifier in zip(batch, ids, strict=True):
            if (paper := papers.get(identifier)) is None:
                continue
            keywords = paper["keywords"] or []
            for concept in maps[identifier]:
                if concept["name"].casefold() not in map(str.casefold, keywords):
                    keywords.append(concept["name"])
            paper |= {"authors": paper["author_names"], "booktitle": booktitles[row].as_py() or ""}
            described = {name: paper[name] for name in (*_COLUMNS, "abstract")}
            noted.append((Entry(**described, reason="", step=0), "", keywords))
    return noted
