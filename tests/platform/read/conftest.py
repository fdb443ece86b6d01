import pytest

from conceptatlas.read.options import ReadOptions
from conceptatlas.read.sources import read_sources


@pytest.fixture
def write(tmp_path):
    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def read(write):
    return lambda name, content, **options: read_sources([write(name, content)], ReadOptions(**options))


@pytest.fixture
def read_one(read):
    def read_only_document(name, content, **options):
        (document,) = read(name, content, **options).documents
        return document

    return read_only_document
