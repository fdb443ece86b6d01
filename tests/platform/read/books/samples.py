"""One invented book, whose order is not that of its names."""

import io
import zipfile

from conceptatlas.read.books.book import read_book
from conceptatlas.read.records import Record
from tests.platform.read.samples import pdf

TITLES = {"water": "Pond water", "newts": "Counting newts", "frogs": "Frog calls"}
ORDER = list(TITLES.values())


def prose(subject, sentences=6):
    return " ".join([f"This part explains {subject} to those who walk round ponds."] * sentences)


def markdown(name):
    return f"# {TITLES[name]}\n\n{prose(name)}\n"


def html(name, head="", body=""):
    return (
        f"<html><head><title>{TITLES[name]} - Pond Life</title>{head}</head><body><nav>Home page menu</nav>"
        f"<main><h1>{TITLES[name]}</h1><p>{prose(name)}</p>{body}</main></body></html>"
    )


def lessons(path, encoding=None):
    return [found.document for found in read_book(path, encoding) if isinstance(found, Record)]


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def epub(changed=None):
    names = ["cover", *TITLES, "more"]
    items = "".join(f'<item id="{name}" href="text/{name}.xhtml"/>' for name in names)
    spine = "".join(f'<itemref idref="{name}"/>' for name in names)
    points = "".join(
        f'<navPoint><navLabel><text>{title}</text></navLabel><content src="text/{name}.xhtml"/></navPoint>'
        for name, title in TITLES.items()
    )
    files = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/content.opf"/></container>',
        "book/content.opf": '<package xmlns="urn:p" xmlns:dc="urn:dc"><dc:title>Pond Life</dc:title>'
        f'<dc:creator>Lee, Ann</dc:creator>{items}<item id="ncx" href="toc.ncx"/><spine>{spine}</spine></package>',
        "book/toc.ncx": f"<ncx>{points}</ncx>",
        "book/text/cover.xhtml": f"<html><body><p>{prose('the cover')}</p></body></html>",
        "book/text/more.xhtml": "<html><body><p>The last chapter runs on here.</p></body></html>",
    }
    for name in TITLES:
        page = html(name, "<script/>", '<p>See <a href="water.xhtml">the start</a> for more on that.</p>')
        files[f"book/text/{name}.xhtml"] = f'<?xml version="1.0" encoding="utf-8"?>{page}'
    return zipped(files | (changed or {}))


def outlined(pages, bookmarks):
    """Each bookmark is a title and a page, and all point at the whole page."""
    first = 4 + 2 * len(pages)
    objects = [b"%d 0 obj<</First %d 0 R>>\nendobj\n" % (first - 1, first)]
    for number, (title, page) in enumerate(bookmarks, start=first):
        following = b"/Next %d 0 R" % (number + 1) if number + 1 < first + len(bookmarks) else b""
        entry = (number, title.encode(), 3 + 2 * page, following)
        objects.append(b"%d 0 obj<</Title(%s)/Dest[%d 0 R/Fit]%s>>\nendobj\n" % entry)
    plain = pdf(*pages).replace(b"/Type/Catalog", b"/Type/Catalog/Outlines %d 0 R" % (first - 1))
    return plain.replace(b"trailer<<", b"".join(objects) + b"trailer<<")
