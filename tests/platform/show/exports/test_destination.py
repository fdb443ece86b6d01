import errno
from pathlib import Path

import pytest

from conceptatlas.errors import InputError, StoreError
from conceptatlas.store.destination import RECORD, new_file, new_folder


def export_folder(path, files, overwrite=False):
    with new_folder(path, overwrite) as scratch:
        for name, text in files.items():
            (scratch / name).parent.mkdir(exist_ok=True)
            (scratch / name).write_text(text)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != RECORD)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_file_is_replaced_only_when_asked(tmp_path):
    (tmp_path / "a").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"), new_file(tmp_path / "a", False):
        pass
    with new_file(tmp_path / "a", True) as scratch:
        scratch.write_text("new")
    assert contents(tmp_path) == {"a": "new"}


def test_a_full_disk_leaves_the_old_file_and_nothing_else(tmp_path):
    (tmp_path / "a").write_text("old")
    with pytest.raises(StoreError, match="No space left"), new_file(tmp_path / "a", True) as scratch:
        scratch.write_text("half")
        raise OSError(errno.ENOSPC, "full")
    assert contents(tmp_path) == {"a": "old"}


def test_an_interrupted_folder_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / "out", False) as scratch:
        (scratch / "a").write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_a_folder_of_other_files_is_refused_even_with_overwrite(tmp_path):
    (tmp_path / "thesis.tex").write_text("mine")
    with pytest.raises(InputError, match=r"holds other files, such as thesis\.tex"):
        export_folder(tmp_path, {"a": "new"}, overwrite=True)
    assert contents(tmp_path) == {"thesis.tex": "mine"}


def test_a_second_export_drops_its_stale_files_and_keeps_the_users(tmp_path):
    export_folder(tmp_path, {"Papers/a.md": "old", "stale": "old"})
    (tmp_path / "mine.md").write_text("mine")
    with pytest.raises(InputError, match="--overwrite"):
        export_folder(tmp_path, {"Papers/b.md": "new"})
    export_folder(tmp_path, {"Papers/b.md": "new"}, overwrite=True)
    assert contents(tmp_path) == {"Papers/b.md": "new", "mine.md": "mine"}


@pytest.mark.parametrize(
    ("name", "message"),
    [("Papers/a.md", "was changed"), ("Papers/b.md", "was added"), ("next", "in the way")],
)
def test_what_the_user_wrote_in_an_export_is_never_replaced(tmp_path, name, message):
    export_folder(tmp_path, {"Papers/a.md": "old"})
    (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=message):
        export_folder(tmp_path, {"Papers/a.md": "new", "next": "new"}, overwrite=True)
    assert contents(tmp_path) == before


def test_a_swap_that_fails_halfway_is_undone(tmp_path, monkeypatch):
    export_folder(tmp_path, {"a": "old", "b": "old"})
    rename = Path.rename

    def failing(source, target):
        if target == tmp_path / "c":
            raise OSError(errno.EIO, "failed")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(StoreError):
        export_folder(tmp_path, {"a": "new", "c": "new"}, overwrite=True)
    assert contents(tmp_path) == {"a": "old", "b": "old"}


def test_a_file_and_a_folder_are_not_mistaken_for_each_other(tmp_path):
    (tmp_path / "a").write_text("mine")
    with pytest.raises(InputError, match="is a file"):
        export_folder(tmp_path / "a", {}, overwrite=True)
    with pytest.raises(InputError, match="is not a file"), new_file(tmp_path, True):
        pass
