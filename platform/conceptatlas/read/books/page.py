"""The sections of one page of HTML, which every kind of markup is turned into first."""

import posixpath
import re
from collections.abc import Callable
from urllib.parse import unquote

import lxml.html
from lxml.etree import ParserError
from lxml.html import HtmlElement

from conceptatlas.read import fields
from conceptatlas.read.books.bibliography import is_entry
from conceptatlas.read.books.formulas import OMITTED, inline_formula, tidy
from conceptatlas.read.books.headings import clean_title, is_bibliography, is_no_lesson, is_number
from conceptatlas.read.books.roles import label
from conceptatlas.read.books.sections import Section, count_words

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = re.compile(r"p|div|li|[uod]l|d[dt]|section|article|aside|blockquote|details|t[dr]|hr|header")
_UNREAD_TAGS = re.compile(
    r"pre|script|style|nav|footer|figure|figcaption|table|svg|button|form|iframe|noscript|template|summary|video"
    r"|audio|rt|textarea|select"
)
# By class, ARIA role or EPUB type.
_UNREAD = re.compile(
    r"(?:^| )(?:doc-)?(?:exercises?|exr|solution|problems|practice|quiz|question|qna|toc|toctree-wrapper|navigation"
    r"|nav(?:bar|header|footer)|breadcrumbs?|sphinxsidebar|related|footer|prev-next-area|headerlink|hash-link"
    r"|(?:header-)?section-number|(?:pre|)caption|figure|sourceCode|programlisting|cell|nb(?:in|out)put|code_cell"
    r"|sphx-glr-(?:download|timing|signature|footer|script-out|thumb)[\w-]*|field-list|docinfo|system-message"
    r"|seealso|pagebreak|pagenum|backlink|backrefs|footnote-back(?:ref)?|sr-only|visually-hidden|katex-html"
    r"|eqno|pg-boilerplate|copyright-page|titlepage-only|quarto-title-meta|callout-header)(?: |$)"
)
_ENTRY = re.compile(
    r"(?:^| )(?:doc-)?(?:biblioentry|bibliomixed|csl-entry|(?:foot|end)note(?:-item|-definition)?)(?: |$)"
)
_NOTE_MARK = re.compile(r"noteref|footnote-ref|biblioref|citation-reference")
_BOX = re.compile(r"callout|admonition|(?:^| )(?:note|tip|info|warning|sidebar|topic)(?: |$)")
_API = re.compile(r"(?:^| )(?:class|function|method|attribute)(?: |$)")
_BOX_TITLE = re.compile(r"(?:admonition|topic|sidebar)-title|rubric")
_SELF_CLOSED = re.compile(r"<(?!br|hr|img|link|meta)([a-zA-Z][\w:-]*+)((?:\s[^<>]*+)?)(?<=/)>")
_MAIN = ("//*[@role='main']", "//main", "//article", "//*[@id='content' or @id='main']", "//body")


def parse_html(text: str) -> HtmlElement:
    # XHTML's <a/> would stay open in HTML, and its declaration would have the text decoded again.
    text = _SELF_CLOSED.sub(
        lambda tag: f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>", re.sub(r"^\s*<\?xml.*?>", "", text)
    )
    try:
        return lxml.html.document_fromstring(text)
    except ParserError:
        return lxml.html.document_fromstring("<body></body>")


def page_sections(
    root: HtmlElement, path: str, find_page: Callable[[str, str], str]
) -> list[tuple[int, Section]]:
    """Each heading's level and section. The first has level 0, and holds what stands before any heading."""
    reader = _Reader(path, find_page)
    reader.visit(next((found[0] for place in _MAIN if len(found := root.xpath(place)) == 1), root))
    reader.end_paragraph()
    reader.section.anchors += reader.anchors
    return reader.sections


def _kinds(element: HtmlElement) -> str:
    return " ".join(element.get(name, "") for name in ("class", "role", "epub:type", "data-type")).strip()


class _Reader:
    def __init__(self, path: str, find_page: Callable[[str, str], str]) -> None:
        self._path = path
        self._find_page = find_page
        self.section = Section("", path)
        self.sections = [(0, self.section)]
        # Anchors wait for the next text or heading, since they often stand just before their section.
        self.anchors: list[str] = []
        self._pieces: list[str] = []
        self._linked = 0
        self._lists_works = False
        self._boxes = 0

    def visit(self, element: HtmlElement) -> None:
        tag, kinds = element.tag, _kinds(element)
        is_block = bool(_BLOCKS.fullmatch(tag))
        if is_block or tag in HEADINGS or tag in ("pre", "table"):
            self.end_paragraph()
        self._note_anchors(element)
        if tag == "a":
            self._note_link(element)
        if _NOTE_MARK.search(kinds):
            for link in element.iterdescendants("a"):
                self._note_link(link)
        elif tag == "math" or re.search(r"(?:^| )(?:math|arithmatex)(?: |$)", kinds):
            is_inline = not is_block and "display" not in kinds
            self._pieces.append(inline_formula(element.get("alttext") or element.text_content()) * is_inline)
        elif self._is_unread(element, kinds):
            for inner in element.iterfind(".//*[@id]"):
                self._note_anchors(inner)
        elif tag in ("code", "tt", "kbd") or "literal" in kinds:
            code = element.text_content().strip()
            self._pieces.append(code if re.fullmatch(r"[\w .<>&:!#/*+-]{1,40}(?:\(\))?", code) else OMITTED)
        elif is_block and (_ENTRY.search(kinds) or "citation" in kinds.split()):
            self._entry(element)
        elif _BOX_TITLE.search(kinds) or (tag in HEADINGS and self._boxes):
            self._lists_works |= is_bibliography(element.text_content().strip())
        elif tag in HEADINGS:
            self._heading(element)
        else:
            self._container(element, kinds, is_block)

    def _is_unread(self, element: HtmlElement, kinds: str) -> bool:
        if element.tag == "table":  # Old pages are laid out in one.
            return next(element.iter(*HEADINGS), None) is None
        if element.tag == "dl" and _API.search(kinds):
            return True
        box_title = clean_title(element[0].text or "") if _BOX.search(kinds) and len(element) else ""
        if is_no_lesson(box_title) or (box_title == "Examples" and "topic" in kinds):
            return True
        is_unread = (
            _UNREAD_TAGS.fullmatch(element.tag) or _UNREAD.search(kinds) or element.get("hidden") == ""
        )
        return bool(is_unread) and element.find(".//h1") is None

    def _container(self, element: HtmlElement, kinds: str, is_block: bool) -> None:
        is_box, listed_works = is_block and bool(_BOX.search(kinds)), self._lists_works
        self._boxes += is_box
        self._inside(element)
        self._boxes -= is_box
        if is_block:
            self.end_paragraph()
        if is_box:
            self._lists_works = listed_works

    def _inside(self, element: HtmlElement) -> None:
        self._pieces.append(" " if element.tag == "br" else element.text or "")
        for child in element:
            if isinstance(child.tag, str):
                self.visit(child)
            self._pieces.append(child.tail or "")

    def _take_text(self) -> str:
        text, self._pieces, self._linked = "".join(self._pieces), [], 0
        return text

    def _heading(self, element: HtmlElement) -> None:
        self._inside(element)
        text = self._take_text()
        stated = re.search(r"\{:? ?#([^\s{}]+)|\[\[([^\[\]]+)\]\]", text)
        title = clean_title(tidy(clean_title(text)))
        if not title:
            return
        if is_number(self.section.title) and not self.section.paragraphs:  # "Chapter 3", then its title
            self.section.title = title
            return
        slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        parent = element.getparent()
        opens_parent = parent is not None and next(parent.iter(*HEADINGS)) is element
        named = element.get("id") or (parent.get("id") if parent is not None and opens_parent else None)
        fragment = (stated[1] or stated[2]) if stated else named or slug
        self.section = Section(title, self._path, fragment)
        self.section.anchors = [*self.anchors, f"{self._path}#{fragment}", label(fragment)]
        self.sections.append((int(element.tag[1]), self.section))
        self.anchors, self._lists_works = [], is_bibliography(title)

    def _entry(self, element: HtmlElement) -> None:
        for mark in element.xpath(".//*[contains(@class, 'label') or contains(@class, 'back')]"):
            mark.drop_tree()
        for inner in element.iterfind(".//*[@id]"):
            self._note_anchors(inner)
        text = fields.one_line(element.text_content())
        if is_entry(text):
            self.section.entries.setdefault(text, []).extend(self.anchors)
        self.anchors = []

    def end_paragraph(self) -> None:
        linked = self._linked
        text = self._take_text()
        if not text.strip():
            return
        text = tidy(text)
        if self._lists_works and fields.parse_year(text):
            self.section.entries.setdefault(text, []).extend(self.anchors)
        else:
            self.section.anchors += self.anchors
            # A line of links is a menu, and one word is a label.
            is_listed = self._lists_works and not is_bibliography(self.section.title)
            if (
                linked < 0.7 * len(text)
                and count_words(text) > 1
                and re.search(r"\w\w", text)
                and not is_listed
            ):
                self.section.paragraphs.append(text)
        if text:
            self.anchors = []

    def _note_anchors(self, element: HtmlElement) -> None:
        if name := element.get("id") or (element.tag == "a" and element.get("name")):
            self.anchors += [f"{self._path}#{name}", label(name)]

    def _note_link(self, link: HtmlElement) -> None:
        self._linked += len(link.text_content())
        address = link.get("href", "")
        if target := link.get("data-target"):
            self.section.links.append(target)
        elif re.match(r"https?://(?:dx\.)?doi\.org/", address) and not self._lists_works:
            self.section.links.append(fields.parse_doi(address))
        elif address and not re.match(r"[a-z]+:|//", address):
            name, _, fragment = address.partition("#")
            page = self._find_page(posixpath.dirname(self._path), name) if name else self._path
            self.section.links.append(f"{page}#{unquote(fragment)}" if page else label(fragment or name))
