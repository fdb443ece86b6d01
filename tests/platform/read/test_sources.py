import gzip
import io
import zipfile

import pytest

from conceptatlas.errors import InputError
from conceptatlas.read import limits
from conceptatlas.read.options import ReadOptions
from conceptatlas.read.sources import read_sources
from tests.platform.read.samples import BIBTEX, RIS, TITLES, jsonl


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def test_a_folder_accounts_for_every_file(write, tmp_path):
    write("a/library.bib", BIBTEX)
    write("a/b/library.ris", RIS)
    write("a/empty.csv", "Title,Year\n")
    write("photo\x1b[2J.png", bytes(100))
    write(".git/notes.txt", "Hidden")
    write("atlas/manifest.json", "{}")
    write("atlas/generations/1.json", "{}")
    (tmp_path / "a/loop").symlink_to(tmp_path)
    progress = []
    intake = read_sources(
        [tmp_path, tmp_path / "a/library.bib"], on_file=lambda *counts: progress.append(counts)
    )
    assert (intake.read, intake.merged, intake.skipped) == (4, 2, 1)
    messages = "\n".join(map(str, intake.problems))
    for expected in ("atlas: it is an atlas", "empty.csv: it holds no records", r"photo\x1b[2J.png: it is"):
        assert expected in messages
    assert progress[-1] == (len(progress), len(progress))
    with pytest.raises(InputError, match="photo"):
        read_sources([tmp_path], ReadOptions(strict=True))


def test_a_missing_path_comes_with_near_matches(write, tmp_path):
    write("papers/library.bib", BIBTEX)
    with pytest.raises(InputError, match=r"no such file or folder\. Did you mean: .*library\.bib"):
        read_sources([tmp_path / "papers/libary.bib"])
    with pytest.raises(InputError, match=r"Did you mean: .*papers\?"):
        read_sources([tmp_path / "paper/library.bib"])


def test_reading_nothing_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no papers were found"):
        read_sources([tmp_path])


def test_a_named_file_that_gives_nothing_stops_the_run(write):
    with pytest.raises(InputError, match=r"bad\.jsonl, line 1"):
        read_sources([write("library.bib", BIBTEX), write("bad.jsonl", '{"title": ')])


def test_an_archive_writes_nothing(read, tmp_path):
    members = {"../outside.bib": BIBTEX, "inner.zip": zipped({"notes.txt": "Reeds\n\nThey bend."})}
    intake = read("deep/library.zip", zipped(members))
    assert [paper.title for paper in intake.documents] == [*TITLES, "Reeds"]
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["deep", "library.zip"]


def test_a_file_past_the_limit_is_refused(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match=r"huge\.csv: it is larger than the limit of 1,024 MB"):
        read_sources([tmp_path])


@pytest.mark.parametrize(
    "pack", [gzip.compress, lambda content: zipped({"a.txt": content})], ids=["gzip", "zip"]
)
def test_a_bomb_is_refused(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "PACKING_FREE_BYTES", 1000)
    with pytest.raises(InputError, match="200 times its size"):
        read("bomb", pack(b" " * 1_000_000))


def test_archives_nested_too_deeply_are_refused(read):
    content = BIBTEX
    for _ in range(limits.ARCHIVE_DEPTH + 1):
        content = zipped({"inner": content})
    with pytest.raises(InputError, match="nested past the limit"):
        read("nested.zip", content)


@pytest.mark.parametrize(
    ("name", "template"),
    [
        ("a.jsonl", jsonl({"text": "%s"})),
        ("a.json", '[{"text": "%s"}]'),
        ("a.bib", "@misc{a, title={%s}}"),
        ("a.ris", "TY  - JOUR\nTI  - %s\nER  - "),
        ("a.csv", "Title,Year\n%s,2020"),
        ("a.txt", "%s"),
    ],
)
def test_a_record_past_the_limit_is_refused(read, monkeypatch, name, template):
    monkeypatch.setattr(limits, "RECORD_CHARACTERS", 1000)
    with pytest.raises(InputError, match=f"{name}.*limit of 1,000 characters"):
        read(name, template % ("word " * 300))
