"""The values that the file holds in another form.

Ladybug compresses no text, and abstracts would be a third of the file. So each is packed, alone, with a
dictionary that the file holds. A query of the catalogue can return one or test it for null, and no more.

Floats are stored as whole millionths. Ladybug 0.22 reads some of its own floats as 0 near a deleted row.
"""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import zstandard

from conceptatlas_graphdb.schema import EDGES, NODES
from conceptatlas_graphdb.values import FLOAT_DIGITS

CREATE_DICTIONARY = "CREATE NODE TABLE Packing(id INT64, dictionary BLOB, PRIMARY KEY(id))"
READ_DICTIONARY = "MATCH (p:Packing) RETURN p.dictionary"
_DICTIONARY_BYTES = 2**17
FLOAT_SCALE = 10.0**FLOAT_DIGITS
_FLOATS = {each.name for kind in (NODES | EDGES).values() for each in kind.properties if each.kind == "float"}
_STORED_FLOAT = re.compile(rf"\b\w+\.(`?)({'|'.join(sorted(_FLOATS))})\b\1")


@lru_cache(maxsize=256)
def reading_floats(query: str) -> str:
    """Ladybug's text for one of our own queries."""
    return _STORED_FLOAT.sub(rf"(CAST(\g<0> AS DOUBLE) / {FLOAT_SCALE})", query)


def dictionary_for(texts: Sequence[str | None]) -> bytes:
    """Empty where there is too little text to learn from."""
    samples = [text.encode() for text in texts if text]
    if sum(map(len, samples)) < 4 * _DICTIONARY_BYTES or len(samples) < 100:
        return b""
    return zstandard.train_dictionary(_DICTIONARY_BYTES, list(samples), k=200, d=8).as_bytes()


def packed(texts: Iterable[str | None], dictionary: bytes) -> list[bytes | None]:
    packer = zstandard.ZstdCompressor(
        dict_data=zstandard.ZstdCompressionDict(dictionary), write_dict_id=False
    )
    return [None if text is None else packer.compress(text.encode()) for text in texts]


def unpacked(texts: Iterable[bytes | None], dictionary: bytes) -> list[str | None]:
    unpacker = zstandard.ZstdDecompressor(_loaded(dictionary))
    try:
        return [None if text is None else unpacker.decompress(text).decode() for text in texts]
    except zstandard.ZstdError as error:
        raise ValueError(error) from None


@lru_cache(maxsize=2)
def _loaded(dictionary: bytes) -> zstandard.ZstdCompressionDict:
    return zstandard.ZstdCompressionDict(dictionary)
