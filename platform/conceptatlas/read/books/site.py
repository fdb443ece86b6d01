"""A book that is a set of pages: Markdown, notebooks, reStructuredText or HTML."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from lxml.html import HtmlElement

from conceptatlas.errors import UnreadableError
from conceptatlas.read import limits
from conceptatlas.read.books.bibliography import read_bibtex_files
from conceptatlas.read.books.contents import Listed, find_contents, title_from_name
from conceptatlas.read.books.formulas import tidy
from conceptatlas.read.books.headings import clean_title, is_no_lesson
from conceptatlas.read.books.imprint import find_imprint, is_address
from conceptatlas.read.books.markdown import front_matter, markdown_html, notebook_markdown
from conceptatlas.read.books.page import page_sections, parse_html
from conceptatlas.read.books.restructured import restructured_html
from conceptatlas.read.books.sections import Book, Imprint, Section, nested
from conceptatlas.read.books.shelf import HTML, Shelf
from conceptatlas.read.identity.same_paper import text_key

_GALLERY = re.compile(r"(?i)(?:examples?|gallery)(?: gallery| of examples)?")


def read_site(shelf: Shelf) -> Book:
    root, listed = find_contents(shelf)
    paths = [line.path for line in listed if line.path]
    entries, cited_as = read_bibtex_files(shelf)
    book = Book(find_imprint(shelf, root, paths), [], entries)
    book.chapters = nested(_sections(shelf, listed, cited_as, book, root))
    front = next((section for section in book.chapters if section.path), None)
    name = posixpath.relpath(front.path, root or ".") if front else ""
    is_front = len(paths) == 1 or re.match(r"(?i)(?:index|readme|intro)\.", name)
    if not book.imprint.title:
        title = front.title if front and is_front and not is_no_lesson(front.title) else _readme_title(shelf)
        book.imprint = book.imprint._replace(title=title)
    is_brief = is_front and front and front.words < min(300, sum(part.words for part in book.chapters) / 40)
    if front and len(paths) > 1 and (is_brief or front.title in (book.imprint.title, "Welcome", "Home")):
        front.title, below = "Front matter", [child for child in front.children if child.is_unit]
        place = book.chapters.index(front) + 1
        book.chapters[place:place] = below
    return book


def _readme_title(shelf: Shelf) -> str:
    heading = re.search(r"(?m)^# +([^\[<\n]+)", "".join(map(shelf.text, shelf.named("README.md")[:1])))
    return clean_title(heading[1]) if heading else ""


def _sections(
    shelf: Shelf, listed: list[Listed], cited_as: Mapping[str, str], book: Book, root: str
) -> Iterator[tuple[int, Section]]:
    passed_over = None
    for index, line in enumerate(listed):
        if passed_over is not None and line.depth > passed_over:
            continue
        sections = [Section(clean_title(line.title), is_unit=True)]
        if line.path:
            try:
                tree, stated = _markup(shelf, line.path, cited_as)
            except UnreadableError as error:
                shelf.report(line.path, error.cause, error.place)
                continue
            sections = titled_page(shelf, line, tree, stated.get("title", ""))
            canonical = "".join(tree.xpath("//link[@rel='canonical']/@href")[:1])
            address = canonical if is_address(canonical) else _address(book.imprint, root, line.path, stated)
            book.addresses[line.path] = address
        has_pages_below = any(following.depth > line.depth for following in listed[index + 1 : index + 2])
        name = title_from_name(line.path)
        is_gallery = has_pages_below and _GALLERY.fullmatch(sections[0].title)
        if is_gallery or (name not in ("Index", "Contents", "Problems", "Api") and is_no_lesson(name)):
            sections[0].title = "Front matter"
        is_contents = "contents" in sections[0].title.lower()
        passed_over = line.depth if not sections[0].teaches and not is_contents else None
        yield from ((line.depth, section) for section in sections)


def _markup(shelf: Shelf, path: str, cited_as: Mapping[str, str]) -> tuple[HtmlElement, dict[str, str]]:
    text, suffix = shelf.text(path), posixpath.splitext(path)[1].lower()
    if suffix in HTML:
        return parse_html(text), {}
    text = notebook_markdown(text) if suffix == ".ipynb" and text else text
    limits.check_record_size(f"{shelf.name}/{path}", "", len(text), text.count("\n"))
    if suffix == ".rst":
        return parse_html(restructured_html(text, cited_as)), {}
    stated, text = front_matter(text)
    html = markdown_html(text, cited_as, is_mdx=suffix == ".mdx")
    return parse_html(f"<body>{html}"), {
        key: value for key, value in stated.items() if isinstance(value, str)
    }


def titled_page(shelf: Shelf, line: Listed, tree: HtmlElement, stated_title: str = "") -> list[Section]:
    """The page as one section, or as several where it holds several chapters."""
    (_, opening), *rest = page_sections(tree, line.path, shelf.page)
    tops = nested(rest)
    title = clean_title(tidy(stated_title))
    opens_with_heading = rest and opening.own_words < 40 and not (title and rest[0][0] > 1)
    is_named = bool(tops) and text_key(tops[0].title) in text_key(
        f"{line.title} {tree.findtext('.//title') or ''}"
    )
    if opens_with_heading and (len(tops) == 1 or (rest[0][0] == 1 and not title)):
        tops[0].anchors += opening.anchors
    elif opens_with_heading and is_named:
        tops[0].children += tops[1:]
        del tops[1:]
    else:
        opening.title = title or clean_title(line.title) or title_from_name(line.path)
        opening.children, tops = tops, [opening]
    tops[0].fragment = ""
    tops[0].anchors.append(f"{line.path}#")
    for section in tops:
        section.is_unit = True
    return tops


def _address(imprint: Imprint, root: str, path: str, stated: Mapping[str, str]) -> str:
    if not imprint.site:
        return ""
    name = posixpath.relpath(path, root or ".")
    if name.lower().endswith(HTML):
        return imprint.site + name
    name = re.sub(r"(?i)(^|/)readme$", r"\1index", posixpath.splitext(name)[0])
    if not imprint.ending:  # Docusaurus
        name = re.sub(r"(?:^|(?<=/))\d+[-_. ]+", "", name)
        if own := stated.get("slug") or stated.get("id"):
            name = posixpath.join(posixpath.dirname(name), own).lstrip("/")
    is_folder = imprint.ending != ".html" and posixpath.basename(name) == "index"
    return imprint.site + (name.removesuffix("index") if is_folder else name + imprint.ending).replace(
        " ", "%20"
    )
