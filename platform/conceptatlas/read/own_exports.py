"""What `conceptatlas export` wrote. Found in a source folder, it would come back as papers."""

import contextlib
import json
import re
from pathlib import Path

from conceptatlas.store.destination import RECORD

# How a file starts that may have been moved from its export's folder, or never had one.
_OPENINGS = {
    ".md": re.compile(rb'---\r?\ngenerator: "?conceptatlas\b|# Reading list: '),
    ".jsonl": re.compile(
        rb'\{"id": (?>.*?, "url": )(?>.*?, "concepts": \[)(?>.*?\], "links": \[)(\]\}|\{"source": )'
    ),
    ".graphml": re.compile(rb'[^\n]*\n<graphml [^\n]*\n<key id="node_'),
    ".gexf": re.compile(rb"[^\n]*\n<gexf [^\n]*\n<meta[^\n]*<creator>conceptatlas"),
}
_OPENING_BYTES = 32_768


def recorded_exports(folder: Path) -> set[Path]:
    """The files that an export to this folder wrote. The user's own beside them are not among these."""
    with contextlib.suppress(FileNotFoundError, ValueError, TypeError):
        return {folder / name for name in json.loads((folder / RECORD).read_bytes())}
    return set()


def opens_as_an_export(file: Path) -> bool:
    if opening := _OPENINGS.get(file.suffix.lower()):
        with contextlib.suppress(OSError), file.open("rb") as stream:  # The reader reports it.
            return bool(opening.match(stream.read(_OPENING_BYTES)))
    return False
