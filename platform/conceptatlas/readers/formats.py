"""Tell a file's format from its content, and hand it to that format's reader."""

import csv
import re
from collections.abc import Iterator, Mapping

from conceptatlas.readers.files import SourceFile
from conceptatlas.readers.records import Citation, Finding, UnreadableError


def read_file(source: SourceFile, columns: Mapping[str, str]) -> Iterator[Finding]:
    head = source.text[:1000].lstrip()
    if head.startswith("<"):
        from conceptatlas.readers.anthology import read_anthology

        yield from read_anthology(source)
    elif head.startswith(("{", "[")):
        from conceptatlas.readers.json_files import read_json

        yield from read_json(source)
    elif re.match("citing,cited", head):
        for row in csv.reader(source.text.splitlines()[1:]):
            yield Citation(*row)
    else:
        raise UnreadableError("it is of no known format.")
