"""The papers that a user pins to a concept's reading list, or bans from it."""

from pathlib import Path

from conceptatlas.store.corpus import Corpus
from conceptatlas.store.edits.file import FILE_NAME, read_edits
from conceptatlas.store.names import Names

# By concept row and then by document id: whether it is pinned. The order is that of the edits.
_Chosen = dict[int | None, dict[str, bool]]


class Choices:
    """Follows the edits file, which changes without a new generation."""

    def __init__(self, folder: Path, corpus: Corpus) -> None:
        self._folder, self._corpus, self._names = folder, corpus, Names(corpus)
        self._known: tuple[tuple[int, ...], _Chosen] = ((), {})

    def of(self, concept_id: str) -> tuple[list[str], set[str]]:
        chosen = self._current()
        concept = self._names.find_concept(concept_id) if chosen else None
        own = {} if concept is None else chosen.get(concept, {})
        pinned = [document for document, is_pinned in own.items() if is_pinned]
        return pinned, own.keys() - pinned

    def _current(self) -> _Chosen:
        try:
            status = (self._folder / FILE_NAME).stat()
        except FileNotFoundError:
            return {}
        version = (status.st_ino, status.st_mtime_ns, status.st_size)
        known = self._known
        if known[0] != version:
            self._known = known = (version, self._read())
        return known[1]

    def _read(self) -> _Chosen:
        chosen: _Chosen = {}
        for edit in read_edits(self._folder).edits:
            if edit.is_choice and self._corpus.row_of("documents", edit.arguments[1]) is not None:
                concept, document = edit.arguments
                own = chosen.setdefault(self._names.find_concept(concept), {})
                own.pop(document, None)
                own[document] = edit.action == "pin"
        return chosen
