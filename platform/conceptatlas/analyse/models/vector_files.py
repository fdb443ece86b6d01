"""A user's word vectors: GloVe's text format, and word2vec's text and binary formats, plain or gzipped."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

import numpy as np
from numpy.typing import NDArray

from conceptatlas.errors import InputError
from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.vectors.word_vectors import WordVectors

# Such files list the commonest words first.
MOST_WORDS = 200_000
MOST_DIMENSIONS = 4096
_LONGEST_LINE = 40 * MOST_DIMENSIONS
_LONGEST_WORD = 1000
# Not `split`, as a no-break space is a word in some files.
_FIELD = re.compile(r"[^ \t\n]+")
_HEADER = re.compile(r"\s*(\d{1,12})\s+(\d{1,12})\s*")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_EXPECTED = "Each line should hold a word and then its numbers, as GloVe and word2vec write them."

Entry = tuple[str, str, NDArray[np.float32]]


def read_word_vectors(path: Path, name: str, most_words: int = MOST_WORDS) -> WordVectors:
    """Words are spelt as in concept ids, and the first of several spellings wins. Errors call the file `name`."""
    vectors: dict[str, NDArray[np.float32]] = {}
    try:
        with path.open("rb") as raw:
            for place, word, vector in _entries(
                gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw, name
            ):
                if not (np.abs(vector) < 1e15).all():
                    raise InputError(f"{name}, {place}: a number is infinite, far too large or not a number.")
                normal = concept_id(word)
                if normal and "-" not in normal:
                    vectors.setdefault(normal, vector)
                if len(vectors) == most_words:
                    break
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name} cannot be read: {getattr(error, 'strerror', None) or error}.") from error
    if not vectors:
        raise InputError(f"{name} holds no vector of a single word. {_EXPECTED}")
    return WordVectors.scaled(list(vectors), np.stack(list(vectors.values())))


def _entries(file: io.BufferedReader | gzip.GzipFile, name: str) -> Iterator[Entry]:
    start = file.read(_LONGEST_LINE)
    file.seek(0)
    header = _HEADER.fullmatch(start.partition(b"\n")[0].decode("latin-1"))
    if header and _NOT_TEXT.search(start):
        file.readline()
        return _binary_entries(file, int(header[1]), _checked(int(header[2]), name), name)
    encoding = "utf-16" if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"
    return _text_entries(io.TextIOWrapper(file, encoding, errors="replace"), name)


def _checked(dimensions: int, name: str) -> int:
    if not 2 <= dimensions <= MOST_DIMENSIONS:
        raise InputError(
            f"{name}, line 1: vectors need from 2 to {MOST_DIMENSIONS} numbers, not {dimensions}. {_EXPECTED}"
        )
    return dimensions


def _text_entries(file: TextIO, name: str) -> Iterator[Entry]:
    promised = found = dimensions = 0
    with file:
        for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
            if not dimensions and (header := _HEADER.fullmatch(line)):
                promised, dimensions = int(header[1]), _checked(int(header[2]), name)
            elif fields := _FIELD.findall(line):
                dimensions = dimensions or _checked(len(fields) - 1, name)
                found += 1
                yield _text_entry(fields, dimensions, f"line {number}", name)
    if found < promised:
        raise InputError(
            f"{name} is cut off: it holds {found:,} of the {promised:,} words that its first line counts."
        )


def _text_entry(fields: list[str], dimensions: int, place: str, name: str) -> Entry:
    # A few of GloVe's own words hold spaces, so the numbers are counted from the end.
    word, numbers = fields[:-dimensions], fields[-dimensions:]
    if not word or (len(word) > 1 and re.fullmatch(r"-?\d*\.\d+(e.*)?", word[-1])):
        raise InputError(f"{name}, {place}: {len(fields) - 1} numbers, where {dimensions} were expected.")
    try:
        with np.errstate(over="ignore"):
            return place, " ".join(word), np.array(list(map(float, numbers)), np.float32)
    except ValueError:
        raise InputError(f"{name}, {place}: something is not a number. {_EXPECTED}") from None


def _binary_entries(file: io.BufferedIOBase, words: int, dimensions: int, name: str) -> Iterator[Entry]:
    for number in range(1, words + 1):
        word = b""
        while (byte := file.read(1)) not in (b" ", b"") and len(word) < _LONGEST_WORD:
            word += byte
        vector = file.read(4 * dimensions)
        if byte != b" " or len(vector) < 4 * dimensions:
            raise InputError(f"{name}, word {number} of {words}: the file is cut off or damaged here.")
        yield f"word {number}", word.strip().decode(errors="replace"), np.frombuffer(vector, "<f4")
