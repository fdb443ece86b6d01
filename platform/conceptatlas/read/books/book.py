"""A textbook, in whichever form, as lessons."""

import os
from collections.abc import Iterator
from pathlib import Path

from conceptatlas.errors import UnreadableError
from conceptatlas.read import fields, limits
from conceptatlas.read.books.contents import title_from_name
from conceptatlas.read.books.epub import CONTAINER, read_epub
from conceptatlas.read.books.lessons import lessons_of
from conceptatlas.read.books.outline import read_outlined_pdf
from conceptatlas.read.books.sections import Book
from conceptatlas.read.books.shelf import file_shelf, folder_shelf
from conceptatlas.read.books.site import read_site
from conceptatlas.read.files import Entry, find_files, open_entry
from conceptatlas.read.records import IdKind, Problem, Record

_KINDS = (
    "A book is a folder, .zip or .tar.gz of Markdown, MDX, reStructuredText, notebooks or HTML, "
    "an EPUB, or a PDF with an outline."
)


def read_book(path: str | Path, encoding: str | None = None) -> Iterator[Record | Problem]:
    """The lessons in the book's order, after the pages that could not be read. A book with none is an error."""
    name = str(path)
    try:
        book, problems = _open(path, encoding)
    except UnreadableError as error:
        raise limits.refusal(name, error.cause, error.place) from error
    except RecursionError as error:
        raise limits.refusal(name, "its folders or its markup are nested too deeply.") from error
    lessons = lessons_of(book)
    if not lessons:
        unread = "".join(f" {problem}" for problem in problems[:3])
        raise limits.refusal(name, f"no section with prose was found in it. {_KINDS}{unread}")
    yield from problems
    for lesson in lessons:
        yield Record(lesson, IdKind.EXPLICIT, name, f"lesson {lesson.position}")


def _open(path: str | Path, encoding: str | None) -> tuple[Book, list[Problem]]:
    folder = Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on an unknown user
    if str(path) and os.path.isdir(folder):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        shelf = folder_shelf(folder, encoding)
    else:
        (entry,) = (found for found in find_files([path]) if isinstance(found, Entry))
        source = open_entry(entry, encoding)
        if b"%PDF-" in source.data[:1024] and source.data[257:262] != b"ustar" and source.data[:2] != b"PK":
            return _titled(read_outlined_pdf(source), source.plain_name.stem), []
        shelf = file_shelf(source)
    is_epub = any(path.endswith(f"META-INF/{CONTAINER}") for path in shelf.named(CONTAINER)[:1])
    return _titled(read_epub(shelf) if is_epub else read_site(shelf), shelf.name), shelf.problems


def _titled(book: Book, name: str) -> Book:
    book.imprint = book.imprint._replace(title=fields.storable(book.imprint.title or title_from_name(name)))
    return book
