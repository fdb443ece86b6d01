import pytest

from tests.platform.read.books.samples import lessons


@pytest.fixture
def book(write, tmp_path):
    def read_folder(files):
        for name, content in files.items():
            write(f"book/{name}", content)
        return lessons(tmp_path / "book")

    return read_folder
