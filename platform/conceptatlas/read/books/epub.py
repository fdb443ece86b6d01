"""An EPUB: its spine gives the order, and its navigation says what belongs under what."""

import posixpath
from collections.abc import Iterator
from urllib.parse import unquote

from lxml import etree
from lxml.html import HtmlElement

from conceptatlas.errors import UnreadableError
from conceptatlas.read import fields
from conceptatlas.read.books.contents import Listed
from conceptatlas.read.books.headings import clean_title, is_number
from conceptatlas.read.books.imprint import is_address, people
from conceptatlas.read.books.page import HEADINGS, parse_html
from conceptatlas.read.books.sections import Book, Imprint, Section, nested
from conceptatlas.read.books.shelf import Shelf
from conceptatlas.read.books.site import titled_page
from conceptatlas.read.identity.same_paper import text_key

CONTAINER = "container.xml"


def read_epub(shelf: Shelf) -> Book:
    container = shelf.named(CONTAINER)[0]
    rootfile = _xml(shelf, container).find(".//{*}rootfile")
    name = "" if rootfile is None else rootfile.get("full-path", "")
    path = posixpath.join(posixpath.dirname(posixpath.dirname(container)), name)
    package, folder = _xml(shelf, path), posixpath.dirname(path)
    items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    linear = (
        items.get(ref.get("idref")) for ref in package.iterfind(".//{*}itemref") if ref.get("linear") != "no"
    )
    spine = fields.distinct(shelf.page(folder, item.get("href", "")) for item in linear if item is not None)
    if any(page.endswith(locked) for locked in _encrypted(shelf) for page in spine):
        raise UnreadableError("the EPUB is locked with DRM. Give a copy that is not.")
    navigation: dict[str, list[tuple[str, Listed]]] = {}
    for depth, base, address, title in _navigation(shelf, folder, list(items.values())):
        name, _, fragment = address.partition("#")
        page = shelf.page(base, name)
        navigation.setdefault(page, []).append((unquote(fragment), Listed(depth, page, title)))

    def stated(field: str) -> list[str]:
        return [fields.one_line(element.text or "") for element in package.iterfind(f".//{{*}}{field}")]

    site = next(filter(is_address, stated("source") + stated("identifier")), "")
    imprint = Imprint("".join(stated("title")[:1]), people(stated("creator")))
    chapters = nested(_sections(shelf, spine, navigation))
    # A title page, with the copyright under it.
    opening = [part for part in chapters[:2] if part.words < 400 and _is_title_page(part, imprint)]
    return Book(imprint, [part for part in chapters if part not in opening] or chapters, addresses={"": site})


def _is_title_page(section: Section, imprint: Imprint) -> bool:
    return text_key(section.title) == text_key(imprint.title) or "©" in "".join(section.paragraphs)


def _xml(shelf: Shelf, path: str) -> etree._Element:
    if path not in shelf:
        raise UnreadableError(f"the EPUB lacks its file {path}. Get it again.")
    try:
        return etree.fromstring(
            shelf.file(path).data, etree.XMLParser(resolve_entities=False, no_network=True)
        )
    except etree.XMLSyntaxError as error:
        raise UnreadableError(f"the EPUB is damaged ({error.msg}). Get it again.", path) from error


def _encrypted(shelf: Shelf) -> list[str]:
    lists = (_xml(shelf, path) for path in shelf.named("encryption.xml"))
    return [
        unquote(item.get("URI", "?")) for tree in lists for item in tree.iterfind(".//{*}CipherReference")
    ]


def _navigation(
    shelf: Shelf, folder: str, items: list[etree._Element]
) -> Iterator[tuple[int, str, str, str]]:
    """Depth, folder, address and title, from EPUB 3's navigation page or else EPUB 2's NCX."""
    for item in items:
        if "nav" in item.get("properties", "").split():
            path = shelf.page(folder, item.get("href", ""))
            for link in parse_html(shelf.text(path)).xpath("(//nav)[1]//a[@href]"):
                depth = len(list(link.iterancestors("li")))
                yield depth, posixpath.dirname(path), link.get("href"), link.text_content()
            return
    for item in items:
        if item.get("href", "").endswith(".ncx"):
            path = posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
            for point in _xml(shelf, path).iterfind(".//{*}navPoint"):
                depth = 1 + len(list(point.iterancestors("{*}navPoint")))
                for content in point.iterfind("{*}content"):
                    yield (
                        depth,
                        posixpath.dirname(path),
                        content.get("src", ""),
                        point.findtext(".//{*}text") or "",
                    )


def _sections(
    shelf: Shelf, spine: tuple[str, ...], navigation: dict[str, list[tuple[str, Listed]]]
) -> Iterator[tuple[int, Section]]:
    depth, last = 1, None
    for path in spine:
        tree, lines = parse_html(shelf.text(path)), navigation.get(path, [])
        has_headings = next(tree.iter(*HEADINGS), None) is not None
        if not has_headings:
            _add_headings(tree, lines)
        sections = titled_page(shelf, lines[0][1] if lines else Listed(depth, path), tree)
        if lines:
            depth, listed_title = lines[0][1].depth, clean_title(lines[0][1].title)
            if is_number(sections[0].title) and listed_title:
                sections[0].title = listed_title
        elif not has_headings and (last or navigation):
            # A long chapter runs on into files of its own. Before the first chapter, they are front matter.
            if last:
                *_, end = last.walk()
                end.paragraphs += sections[0].paragraphs
                end.anchors += sections[0].anchors
                end.links += sections[0].links
                for section in last.walk():
                    vars(section).pop("own_words", None)
            continue
        last = sections[-1]
        yield from ((depth, section) for section in sections)


def _add_headings(tree: HtmlElement, lines: list[tuple[str, Listed]]) -> None:
    """Converters set headings as styled paragraphs, which only the navigation tells from the text."""
    for fragment, line in lines:
        for element in tree.xpath("//body//*[@id=$name]", name=fragment)[:1]:
            heading = tree.makeelement(f"h{min(max(line.depth, 1), 6)}")
            heading.text = line.title
            element.addprevious(heading)
            if clean_title(element.text_content()) == clean_title(line.title):
                element.text, element[:] = "", []
