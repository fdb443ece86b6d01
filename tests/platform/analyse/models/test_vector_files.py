import gzip
import struct

import numpy as np
import pytest

from conceptatlas.analyse.models.vector_files import read_word_vectors
from conceptatlas.errors import InputError

GLOVE = "Kilns 1.0 0.0\nkiln 9.0 9.0\n. . . 1.0 1.0\ncafé 0.0 -2.0\n"
BINARY = b"2 2\nkiln " + struct.pack("<2f", 1, 0) + "\ncafé ".encode() + struct.pack("<2f", 0, -2) + b"\n"


def read(tmp_path, content):
    (tmp_path / "vectors").write_bytes(content)
    return read_word_vectors(tmp_path / "vectors", "vectors.txt")


@pytest.mark.parametrize(
    "content",
    [
        GLOVE.encode(),
        f"4 2\n{GLOVE}".encode(),
        GLOVE.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        GLOVE.replace("\n", "\r").encode(),
        GLOVE.replace(" ", "\t").encode(),
        GLOVE.encode("utf-16"),
        gzip.compress(GLOVE.encode()),
        BINARY,
        gzip.compress(BINARY),
    ],
    ids=range(9),
)
def test_every_format_gives_the_same_vectors(tmp_path, content):
    vectors = read(tmp_path, content)
    assert vectors.words == ["kiln", "cafe"]
    np.testing.assert_allclose(vectors.matrix / vectors.matrix[0, 0], [[1, 0], [0, -2]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no vector"),
        (b"kiln 1.0 0.0\nrye 1.0\n", "line 2: 1 numbers, where 2"),
        (b"kiln 1.0 0.0\nrye 1.0 2.0 3.0\n", "line 2: 3 numbers, where 2"),
        (b"kiln 1.0 0.0\nrye 1.0 much\n", "line 2: something is not a number"),
        (b"kiln 1.0 nan\n", "line 1: a number is infinite"),
        (b"kiln 1.0 1e99\n", "line 1: a number is infinite"),
        (b"kiln,1.0,0.0\n", "line 1: vectors need"),
        (b"5 99999999\n", "line 1: vectors need"),
        (b"3 2\nkiln 1.0 0.0\n", "1 of the 3 words"),
        (BINARY[:-4], "word 2 of 2: the file is cut off"),
        (gzip.compress(GLOVE.encode())[:-12], "cannot be read"),
    ],
    ids=range(11),
)
def test_a_broken_file_is_refused_with_the_place(tmp_path, content, message):
    with pytest.raises(InputError, match=f"^vectors.txt.*{message}"):
        read(tmp_path, content)
