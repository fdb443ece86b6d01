"""The files of one book, from a folder, a zip or a tar file. An archive is only ever read into memory."""

import io
import posixpath
import re
import tarfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from conceptatlas.errors import UnreadableError
from conceptatlas.read import limits
from conceptatlas.read.files import Entry, SourceFile, Tree, archive_entries, find_files, open_entry, open_zip
from conceptatlas.read.records import Problem

MARKDOWN = (".md", ".mdx", ".qmd", ".rmd", ".markdown", ".ipynb")
HTML = (".html", ".xhtml", ".htm")
PAGES = (*MARKDOWN, ".rst", *HTML)
_NOT_THE_BOOK = re.compile(r"(?:^|/)(?:\.|__MACOSX/|node_modules/|site-packages/)")

# A repository may hold small books to test its tools on.
_SAMPLES = re.compile(r"/(?:tests?|fixtures|templates?)/")


class Shelf:
    """Files by their path inside the book. One that cannot be read is noted in `problems`, and seems empty."""

    def __init__(self, name: str, found: Iterable[tuple[str, Entry]], encoding: str | None) -> None:
        self.name = name
        self.problems: list[Problem] = []
        self._encoding = encoding
        self._texts: dict[str, str] = {}
        entries = {posixpath.normpath(path).lstrip("/"): entry for path, entry in found}
        entries = {path: entry for path, entry in entries.items() if not _NOT_THE_BOOK.search(path)}
        self._entries = dict(sorted(entries.items()))
        self.paths = list(self._entries)
        self.pages = [path for path in self.paths if path.lower().endswith(PAGES)]

    def __contains__(self, path: str) -> bool:
        return path in self._entries

    def named(self, *names: str) -> list[str]:
        """The files with one of these names: the uppermost first, and of translations the English."""
        found = [
            path for path in self.paths if posixpath.basename(path) in names and not _SAMPLES.search(path)
        ]
        return sorted(found, key=lambda path: (path.count("/"), "/en/" not in f"/{path}"))

    def page(self, folder: str, name: str) -> str:
        """The page that a table of contents or a link means, which may lack its suffix. Empty if there is none."""
        path = posixpath.normpath(posixpath.join(folder, unquote(name.strip()).lstrip("/")))
        stem = re.sub(r"\.html?$", "", path)
        stems = (stem, *(posixpath.normpath(f"{stem}/{index}") for index in ("index", "README")))
        candidates = (path, *(stem + suffix for stem in stems for suffix in (*PAGES, ".Rmd")))
        return next((path for path in candidates if path in self and path.lower().endswith(PAGES)), "")

    def file(self, path: str) -> SourceFile:
        return open_entry(self._entries[path], self._encoding)

    def text(self, path: str) -> str:
        if path in self and path not in self._texts:
            self._texts[path] = ""
            try:
                source = self.file(path)
                self._texts[path], warning = source.decoded
                if warning:
                    self.report(path, warning, skipped=False)
            except UnreadableError as error:
                self.report(path, error.cause, error.place)
        return self._texts.get(path, "")

    def settings(self, path: str) -> Any:
        try:
            return load_yaml(self.text(path))
        except UnreadableError as error:
            self.report(path, error.cause, error.place)
            self._texts[path] = ""
            return {}

    def report(self, path: str, cause: str, place: str = "", *, skipped: bool = True) -> None:
        self.problems.append(Problem(self._entries[path].name, place, cause, skipped))


def load_yaml(text: str) -> Any:
    """Only strings, lists and mappings, so no tag runs anything."""
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader) or {}
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise UnreadableError("it is not valid YAML.", f"line {mark.line + 1}" if mark else "") from error


def folder_shelf(folder: Path, encoding: str | None) -> Shelf:
    found = find_files([folder])
    entries = [entry for entry in found if isinstance(entry, Entry)]
    paths = (Path(entry.name).relative_to(folder).as_posix() for entry in entries)
    shelf = Shelf(folder.resolve().name, zip(paths, entries, strict=True), encoding)
    shelf.problems += [item for item in found if isinstance(item, Problem) and item.file.endswith(PAGES)]
    return shelf


def file_shelf(source: SourceFile) -> Shelf:
    if source.data.startswith(b"PK\x03\x04"):
        members = archive_entries(source.name, open_zip(source))
        found = [(entry.path, entry) for entry in members if isinstance(entry, Entry)]
    elif source.data[257:262] == b"ustar":
        found = list(_tar_entries(source))
    else:
        found = [(source.plain_name.name, source.entry)]
    return Shelf(source.plain_name.stem, found, source.encoding)


def _tar_entries(source: SourceFile) -> Iterator[tuple[str, Entry]]:
    """Ordinary files only: a link or a device in an archive is not followed."""
    places: dict[str, slice] = {}
    tree = Tree(lambda path: source.data[places[path]])
    try:
        with tarfile.open(fileobj=io.BytesIO(source.data), mode="r:") as archive:
            for count, member in enumerate(archive, start=1):
                limits.check_file_count(source.name, count)
                if member.isfile() and not member.issparse():
                    places[member.name] = slice(member.offset_data, member.offset_data + member.size)
                    yield member.name, Entry(f"{source.name}/{member.name}", member.name, tree)
    except (tarfile.TarError, ValueError) as error:
        raise UnreadableError(f"the tar file is damaged or cut short ({error}). Get it again.") from error
