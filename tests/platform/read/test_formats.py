import gzip
import io
import re
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conceptatlas.errors import InputError
from conceptatlas.read.identity.citations import resolve_references
from conceptatlas.read.options import ReadOptions
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import documents_to_table
from tests.platform.read.samples import ABSTRACTS, AUTHORS, FILES, TITLES


def zipped(text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("export/papers", text)
        archive.writestr("__MACOSX/export/._papers", b"\0\5\x16\7")
    return packed.getvalue()


WAYS_TO_SAVE = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-be"),
    "Windows-1252": lambda text: text.encode("cp1252"),
    "Mac Roman": lambda text: text.encode("mac_roman"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n\n" + text.replace("\n", "\n\n"),
    "coloured lines": lambda text: re.sub(r"(?m)^.+", "\x1b[32m\\g<0>\x1b[0m", text),
    "tags coloured by grep": lambda text: re.sub(
        r"(?m)^ *\S\w*", "\x1b[01;31m\x1b[K\\g<0>\x1b[m\x1b[K", text
    ),
    "no last line end": lambda text: text.rstrip("\n"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip": zipped,
}


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_metadata(read, name):
    intake = read(name, FILES[name], strict=True)
    assert [paper.title for paper in intake.documents] == TITLES
    assert [paper.abstract for paper in intake.documents] == ABSTRACTS
    assert [paper.authors for paper in intake.documents] == AUTHORS
    assert [(paper.year, paper.venue, paper.doi, paper.keywords) for paper in intake.documents] == [
        (2019, "Pond Studies", "10.5555/Pond.1", ("newts", "torchlight")),
        (2020, "Pond Studies", "", ()),
    ]
    assert not intake.problems


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("name", FILES)
def test_a_file_reads_the_same_however_it_was_saved(read, name, way):
    assert (
        read(name, WAYS_TO_SAVE[way](FILES[name]), strict=True).documents == read(name, FILES[name]).documents
    )


@pytest.mark.parametrize("misleading", ["export.txt", "export", "export.csv", "export.bib", "export.json"])
@pytest.mark.parametrize("name", FILES)
def test_the_content_tells_the_format(read, name, misleading):
    assert read(misleading, FILES[name]).documents == read(name, FILES[name]).documents


@pytest.mark.parametrize("name", [name for name in FILES if not name.endswith(".xml")])
def test_two_exports_joined_end_to_end_merge(read, name):
    intake = read(name, FILES[name].encode("utf-8-sig") + b"\n" + FILES[name].encode("utf-8-sig"))
    assert (intake.read, intake.merged, intake.skipped) == (4, 2, 0)


def test_the_same_papers_from_every_source_are_two_documents_with_one_citation(write):
    intake = read_sources([write(name, content) for name, content in FILES.items()])
    assert [paper.id for paper in intake.documents] == ["a", "b"]
    assert intake.documents[0].citation_count == 7
    assert resolve_references(documents_to_table(intake.documents)).to_pylist() == [
        {"source": "b", "target": "a"}
    ]


@pytest.mark.parametrize("encoding", ["gb18030", "cp1251"])
def test_a_legacy_encoding_of_another_script_is_guessed_aloud(read, encoding):
    title = {
        "gb18030": "水稻灌溉与产量的关系研究以及不同地区的比较分析",
        "cp1251": "Влияние полива на урожай риса в разных районах",
    }[encoding]
    intake = read("table.csv", f"Title,Year\n{title},2020\n".encode(encoding))
    assert intake.documents[0].title == title
    assert "not UTF-8" in str(intake.problems[0])


def test_a_named_encoding_serves_the_files_that_are_not_unicode(write):
    old = write("old.csv", "Title,Year\nРис и вода,2020\n".encode("koi8-r"))
    new = write("new.csv", "Title,Year\nПолив,2021\n")
    intake = read_sources([old, new], ReadOptions(encoding="koi8-r"))
    assert ([paper.title for paper in intake.documents], intake.problems) == (["Рис и вода", "Полив"], [])
    with pytest.raises(InputError, match="'koi9' is not known"):
        read_sources([old], ReadOptions(encoding="koi9"))
    with pytest.raises(InputError, match=r"old\.csv, byte 11: .*not in utf-8"):
        read_sources([old], ReadOptions(encoding="utf-8"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("paper.pdf", "<!DOCTYPE html><html>Sign in</html>", "web page"),
        ("old.xls", b"\xd0\xcf\x11\xe0" + bytes(100), "Save it as .xlsx"),
        ("photo.png", b"\x89PNG" + bytes(range(256)), "not text"),
        ("library.bib", "Nothing here yet.", "no BibTeX entry"),
        ("feed.xml", "<?xml version='1.0'?><feed/>", "only PubMed's"),
        ("table.txt", "Nr\tJahr\tNotiz\n1\t2020\tx\n2\t2021\ty\n", "--column title=NAME"),
        ("papers.jsonl", "  \n", "empty"),
        ("papers.jsonl.gz", gzip.compress(FILES["papers.jsonl"].encode())[:-20], "cut short"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(read, name, content, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        read(name, content)


@pytest.mark.parametrize("name", FILES)
@given(data=st.data())
def test_a_damaged_file_gives_storable_documents_or_an_input_error(tmp_path_factory, name, data):
    text = FILES[name]
    start = data.draw(st.integers(0, len(text)))
    noise = data.draw(st.text('{}[]"\\@,;:#$%-\n\t 0aé', max_size=4))
    path = tmp_path_factory.getbasetemp() / name
    path.write_text(text[:start] + noise + text[start + data.draw(st.integers(0, 30)) :], encoding="utf-8")
    try:
        intake = read_sources([path])
    except InputError as error:
        assert name in str(error)
    else:
        assert documents_to_table(intake.documents).num_rows == intake.read - intake.merged
        assert all(paper.id and paper != replace(paper, title="", abstract="") for paper in intake.documents)
