import io
import tarfile

import pytest

from conceptatlas.errors import InputError
from conceptatlas.read import limits
from conceptatlas.read.options import ReadOptions
from conceptatlas.read.sources import read_sources
from tests.platform.read.books.samples import ORDER, TITLES, epub, lessons, markdown, outlined, prose, zipped
from tests.platform.read.samples import BIBTEX, pdf

FILES = {f"{number}.md": markdown(name) for number, name in enumerate(TITLES)} | {
    "book.toml": 'title = "Ponds"'
}


def tarred(files, link=None):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
        if link:
            member = tarfile.TarInfo("link.md")
            member.type, member.linkname = tarfile.SYMTYPE, str(link)
            archive.addfile(member)
    return packed.getvalue()


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_an_archive_reads_like_its_folder(book, write, pack):
    packed = pack({f"./ponds-main/{name}": content for name, content in FILES.items()})
    assert lessons(write("download", packed)) == book(FILES)


def test_an_archives_links_and_paths_lead_nowhere(write, tmp_path):
    outside = write("private.md", f"# Private\n{prose('secrets')}")
    archive = write("in/book.tar.gz", tarred(FILES | {"../escape.md": "# Escape\nFrom the folder."}, outside))
    assert [lesson.title for lesson in lessons(archive)] == ORDER
    assert not list(tmp_path.rglob("escape.md"))


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize(("limit", "value"), [("ARCHIVE_FILES", 2), ("PACKING_FREE_BYTES", 1000)])
def test_an_archive_past_a_limit_is_refused(write, monkeypatch, pack, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="more than the limit"):
        lessons(write("book", pack(FILES | {"padding.md": " " * 2_000_000})))


def test_an_epub_follows_its_spine(write):
    found = lessons(write("a.epub", epub()))
    assert [(lesson.title, lesson.book, lesson.authors) for lesson in found] == [
        (title, "Pond Life", ("Ann Lee",)) for title in ORDER
    ]
    assert found[2].text.endswith("more on that.\nThe last chapter runs on here.")
    assert found[2].references == (found[0].id,)


def test_a_pdf_is_cut_at_the_headings_that_its_outline_names(write):
    def lines(top, texts):
        return [(72, top + 12 * row, 10, text) for row, text in enumerate(texts)]

    water, newts = ([prose(name, 1)] * 6 for name in ("water", "newts"))
    pages = [
        [(200, 200, 24, "Pond Life"), (220, 250, 12, "Ann Lee")],
        [(72, 100, 16, "1 Pond water"), *lines(130, water)],
        [
            *lines(90, ["Water freezes from the top, as Chen (2020) shows."]),
            (72, 200, 16, "2 Counting newts"),
            *lines(230, [*newts, "Ice matters here too, for the reasons in Chapter 1."]),
            (72, 400, 16, "Exercises"),
            *lines(430, ["Count the newts in the nearest pond."]),
        ],
        [(72, 100, 16, "Bibliography"), *lines(130, ["Chen, B. (2020). Ice.", "Roy, L. (1999). Reeds."])],
    ]
    for number, head in enumerate(["WATER", "NEWTS", "WORKS"], start=1):
        pages[number].append((72, 40, 10, f"{head} OF THE POND {number + 10}"))
    marks = [("Pond water", 1), ("2. Counting newts", 2), ("Bibliography", 3)]
    first, second = lessons(write("a.pdf", outlined(pages, marks)))
    assert (first.title, first.book, first.authors, first.pages) == (
        "Pond water",
        "Pond Life",
        ("Ann Lee",),
        "2–3",
    )
    assert first.text.split() == f"{prose('water')} Water freezes from the top, as Chen (2020) shows.".split()
    assert second.text.endswith("in Chapter 1.")
    assert (first.references, second.references) == (("Chen, B. (2020). Ice.",), (first.id,))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf([(72, 72, 12, prose("newts", 1))]), "the PDF has no outline"),
        (epub()[:300], "the zip file is damaged"),
        (epub({"book/content.opf": "<package>"}), "content.opf: the EPUB is damaged"),
        (epub({"META-INF/encryption.xml": '<e><CipherReference URI="book/text/water.xhtml"/></e>'}), "DRM"),
        (tarred(FILES)[:-30], "cut short"),
        (BIBTEX, "no section with prose was found in it. A book is"),
    ],
    ids=range(6),
)
def test_what_is_no_book_is_refused_with_its_cause(write, content, cause):
    with pytest.raises(InputError, match=f"given.bin.*{cause}"):
        lessons(write("given.bin", content))


def test_a_bad_page_is_named_and_stops_only_strict_reading(write, tmp_path):
    for name, content in (FILES | {"9.ipynb": '{"cells": ['}).items():
        write(f"book/{name}", content)
    sources, books = [write("library.bib", BIBTEX)], [tmp_path / "book"]
    intake = read_sources(sources, ReadOptions(books=books))
    assert (len(intake.documents), intake.skipped) == (5, 1)
    with pytest.raises(InputError, match=r"9\.ipynb: it is not a whole Jupyter notebook"):
        read_sources(sources, ReadOptions(strict=True, books=books))


def test_a_named_encoding_is_used(write):
    page = write("a.md", "# Пруд\r\n\r\nТритоны живут в пруду.".encode("koi8-r"))
    assert [(lesson.title, lesson.text) for lesson in lessons(page, "koi8-r")] == [
        ("Пруд", "Тритоны живут в пруду.")
    ]
