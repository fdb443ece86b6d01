"""The answers that a run has had, kept as they come, so that it can go on after a kill."""

import contextlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from conceptatlas.errors import StoreError
from conceptatlas.read.identity.same_paper import text_key
from conceptatlas.store.files import digest_of

ATLAS_JOURNAL = "enrich.sqlite"

Question = Sequence[str | int | None]


class Entry(NamedTuple):
    question: Question
    answer: Any
    # The atlas's paper that was asked about, and the title of the record in the answer. Both serve `forget`.
    paper: str = ""
    title: str = ""


class Journal:
    """One service's part of a file. Questions and titles are stored as digests."""

    def __init__(self, database: sqlite3.Connection, service: str) -> None:
        self._database, self._service = database, service

    def __contains__(self, question: Question) -> bool:
        return self._row(question) is not None

    def get(self, question: Question) -> Any:
        row = self._row(question)
        return json.loads(row[0]) if row else None

    def put(self, entries: Iterable[Entry], *, lasting: bool = False) -> None:
        """All or none."""
        rows = [
            (self._service, digest_of(question), json.dumps(answer), paper, _title_digest(title), lasting)
            for question, answer, paper, title in entries
        ]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?, ?, ?)", rows)

    def settle(self, entries: Iterable[Entry]) -> None:
        """Wipe every service's answers but these and the empty ones, which hold no text and last."""
        self.put(entries, lasting=True)
        with self._database:
            self._database.execute("UPDATE answers SET lasting = 1 WHERE answer = 'null'")
            self._database.execute("DELETE FROM answers WHERE NOT lasting")
        self._database.execute("VACUUM")

    def unsettle(self) -> None:
        with self._database:
            self._database.execute("DELETE FROM answers WHERE lasting AND service = ?", (self._service,))

    def _row(self, question: Question) -> Any:
        return self._database.execute(
            "SELECT answer FROM answers WHERE service = ? AND question = ?",
            (self._service, digest_of(question)),
        ).fetchone()


@contextlib.contextmanager
def open_journal(path: Path, service: str) -> Iterator[Journal]:
    with _opened(path) as database:
        yield Journal(database, service)


def forget(atlas: Path, papers: Iterable[tuple[str, str]]) -> None:
    """Wipe all that `enrich` keeps about these papers, each an id and a title."""
    if not (atlas / ATLAS_JOURNAL).exists():
        return
    with _opened(atlas / ATLAS_JOURNAL) as database, database:
        database.execute("CREATE TEMP TABLE gone (paper, title)")
        database.executemany(
            "INSERT INTO gone VALUES (?, ?)", ((id_, _title_digest(title)) for id_, title in papers)
        )
        database.execute(
            "INSERT INTO gone SELECT paper, title FROM answers WHERE paper IN (SELECT paper FROM gone)"
        )
        database.execute(
            "DELETE FROM answers WHERE paper IN (SELECT paper FROM gone) OR title IN (SELECT title FROM gone)"
        )


def _title_digest(title: str) -> str | None:
    return digest_of(text_key(title)) if title else None


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with contextlib.closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA secure_delete = ON")
            database.execute(
                "CREATE TABLE IF NOT EXISTS answers "
                "(service, question, answer, paper, title, lasting, PRIMARY KEY (service, question))"
            )
            yield database
    except sqlite3.OperationalError as error:
        raise StoreError(f"{path}: cannot write: {error}. Mend this and run the command again.") from error
    except sqlite3.DatabaseError as error:
        raise StoreError(f"{path} is damaged. Delete it: it only spares asking a service again.") from error
