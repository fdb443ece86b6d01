"""A book's pages in its own order, from whichever table of contents it has."""

import fnmatch
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from lxml.html import HtmlElement

from conceptatlas.read.books.markdown import front_matter, markdown_html
from conceptatlas.read.books.page import parse_html
from conceptatlas.read.books.shelf import HTML, Shelf


class Listed(NamedTuple):
    """A line of a table of contents. A part may have a title and no page."""

    depth: int
    path: str
    title: str = ""


# For each file, the keys that lead to its list of pages.
_YAML_CONTENTS = {
    "_toc.yml": (),
    "_toctree.yml": (),
    "myst.yml": ("project", "toc"),
    "mkdocs.yml": ("nav",),
    "mkdocs.yaml": ("nav",),
    "_quarto.yml": ("book",),
    "_bookdown.yml": ("rmd_files",),
}
_PAGE_KEYS = ("root", "file", "local", "href", "part")
_TITLE_KEYS = ("caption", "title", "text", "part")
_LIST_KEYS = ("parts", "chapters", "sections", "children", "subtrees", "entries", "appendices", "html")
_TOCTREE = re.compile(
    r"(?m)^([ \t]*)\.\. toctree::.*((?:\n(?:\1[ \t]+.*|[ \t]*$))*)|^(```+|:::+) ?(?:toc|\{toctree\}).*\n((?s:.*?))^\3"
)
_OPENING_PAGE = re.compile(r"(?i)(?:_?index|readme)\.\w+")
_UNPUBLISHED = re.compile(r"(?:^|/)(?:_(?!index\.)|(?:404|print|search|genindex|toc)\.html$)")
_NEXT = (
    "//link[@rel='next']/@href | //a[contains(@rel, 'next') or contains(@class, 'next') or @accesskey='n']/@href"
    " | //a[starts-with(normalize-space(), 'Next') and string-length(normalize-space()) < 8]/@href"
)
_UP = "//link[@rel='up']/@href | //a[@rel='up' or @accesskey='u' or @accesskey='U' or text()='Up']/@href"


def find_contents(shelf: Shelf) -> tuple[str, list[Listed]]:
    """The folder that the book's addresses start from, and its pages, each once."""
    for find in (_from_yaml, _from_summary, _from_toctrees, _from_links, _from_names):
        root, listed = find(shelf)
        if any(line.path for line in listed):
            break
    first = {line.path: line for line in reversed(listed)}
    return root, [line for line in listed if not line.path or first[line.path] is line]


def _from_yaml(shelf: Shelf) -> tuple[str, list[Listed]]:
    for path in shelf.named(*_YAML_CONTENTS):
        folder, name = posixpath.split(path)
        node = settings = shelf.settings(path)
        for key in _YAML_CONTENTS[name]:
            node = node.get(key) if isinstance(node, dict) else None
        if name.startswith("mkdocs") and node:
            folder = posixpath.join(folder, str(settings.get("docs_dir", "docs")))
        if listed := list(_yaml_lines(shelf, path, folder, node, 0, set())):
            return folder, listed
    return "", []


def _yaml_lines(
    shelf: Shelf, path: str, folder: str, node: Any, depth: int, seen: set[int]
) -> Iterator[Listed]:
    if isinstance(node, str):
        yield from _pages(shelf, path, folder, node, depth)
        return
    if not node or id(node) in seen:  # Aliases could make a few lines stand for millions.
        return
    seen.add(id(node))
    if isinstance(node, list):
        below = [(item, depth) for item in node]
    elif len(node) == 1 and not node.keys() & {*_PAGE_KEYS, *_LIST_KEYS, "glob", "pattern", "url"}:
        ((title, content),) = node.items()  # MkDocs
        if isinstance(content, str):
            yield from (line._replace(title=title) for line in _pages(shelf, path, folder, content, depth))
            return
        yield Listed(depth, "", title)
        below = [(content, depth + 1)]
    else:
        name, title = (_first_text(node, keys) for keys in (_PAGE_KEYS, _TITLE_KEYS))
        is_part = name == title and not shelf.page(folder, name)
        lines = [] if is_part else list(_pages(shelf, path, folder, name, depth))
        yield from [line._replace(title=title) for line in lines] or [Listed(depth, "", title)] * bool(
            title and depth
        )
        inner = depth + ("root" not in node)
        below = [
            (node.get("glob") or node.get("pattern"), depth),
            *((node.get(key), inner) for key in _LIST_KEYS),
        ]
    for item, level in below:
        yield from _yaml_lines(shelf, path, folder, item, max(level, 1), seen)


def _first_text(node: dict[str, Any], keys: tuple[str, ...]) -> str:
    return next((node[key] for key in keys if isinstance(node.get(key), str)), "")


def _pages(shelf: Shelf, listed_in: str, folder: str, name: str, depth: int) -> Iterator[Listed]:
    if "*" in name:
        matches = fnmatch.filter(shelf.pages, posixpath.join(folder, name))
        yield from (Listed(depth, path) for path in sorted(matches, key=_natural))
    elif name and name not in ("self", "---") and "://" not in name:
        if path := shelf.page(folder, name.partition("#")[0]):
            yield Listed(depth, path)
        else:
            shelf.report(listed_in, f"it lists {name[:200]}, which is not in the book.", skipped=False)


def _from_summary(shelf: Shelf) -> tuple[str, list[Listed]]:
    for path in shelf.named("SUMMARY.md"):
        return posixpath.dirname(path), linked_pages(shelf, path, _parsed(shelf, path))
    return "", []


def _parsed(shelf: Shelf, path: str) -> HtmlElement:
    text = shelf.text(path)
    return parse_html(text if path.lower().endswith(HTML) else markdown_html(text, {}))


def linked_pages(shelf: Shelf, path: str, root: HtmlElement) -> list[Listed]:
    """The pages that a page links to, as deep as its lists are nested. Links in lists come before any others."""
    lines: dict[str, Listed] = {}
    in_lists = root.xpath("//li//a[@href]")
    for link in in_lists if len(in_lists) > 1 else root.xpath("//a[@href]"):
        name = link.get("href").partition("#")[0]
        if name and (page := shelf.page(posixpath.dirname(path), name)) and page != path:
            depth = max(len(list(link.iterancestors("ul", "ol"))), 1)
            lines.setdefault(page, Listed(depth, page, link.text_content()))
    return list(lines.values())


def _from_toctrees(shelf: Shelf) -> tuple[str, list[Listed]]:
    sources = [
        path for path in shelf.pages if path.endswith((".md", ".rst")) and not _UNPUBLISHED.search(path)
    ]
    trees = {path: found for path in sources if (found := _TOCTREE.findall(shelf.text(path)))}
    if not trees:
        return "", []
    # Of the uppermost pages with a toctree, the root is the one that Sphinx would take.
    start = min(
        trees, key=lambda path: (path.count("/"), not re.search(r"(?:^|/)(?:index|contents)\.", path))
    )
    root = posixpath.dirname(start)
    listed: dict[str, Listed] = {}
    waiting = [Listed(1, start)]
    while waiting:
        line = waiting.pop()
        if listed.setdefault(line.path, line) is not line:
            continue
        below: list[Listed] = []
        for entry in "\n".join(tree[1] or tree[3] for tree in trees.get(line.path, ())).split("\n"):
            name = re.sub(r".*<(.*)>$", r"\1", entry.strip())
            if not name.startswith((":", "..  ", ".. ")):
                folder = root if name.startswith("/") else posixpath.dirname(line.path)
                below += _pages(shelf, line.path, folder, name, line.depth + (line.path != start))
        waiting += reversed(below)
    return root, list(listed.values())


def _published(shelf: Shelf) -> list[str]:
    """The pages of the commoner kind: a book's sources may lie beside the site that was made from them."""
    pages = [path for path in shelf.pages if not _UNPUBLISHED.search(path)] or shelf.pages
    built = [path for path in pages if path.lower().endswith(HTML)]
    sources = [path for path in pages if not path.lower().endswith(HTML)]
    return built if len(built) > 2 * len(sources) or len(sources) < min(len(built), 3) else sources


def _from_links(shelf: Shelf) -> tuple[str, list[Listed]]:
    """The longest trail of "next" links, or else an index page that links to most pages."""
    pages = _published(shelf)
    fronts = shelf.named("index.html", "index.htm", "toc.html", "contents.html", "README.md", "index.md")
    fronts = [path for path in fronts if path.count("/") == fronts[0].count("/")]
    indexes = [(posixpath.dirname(path), linked_pages(shelf, path, _parsed(shelf, path))) for path in fronts]
    root, index = max(indexes, key=lambda found: len(found[1]), default=("", []))
    following: dict[str, str] = {}
    above: dict[str, str] = {}
    for path in (path for path in pages if path.lower().endswith(HTML)):
        tree = _parsed(shelf, path)
        for table, links in ((following, _NEXT), (above, _UP)):
            names = (name.partition("#")[0] for name in tree.xpath(links))
            table[path] = next((shelf.page(posixpath.dirname(path), name) for name in names if name), "")
    starts = sorted(following.keys() - following.values()) or fronts
    trail = max((_trail(start, following) for start in starts), key=len, default=[])
    if len(trail) > max(len(index) / 2, 1):
        depths = {line.path: line.depth for line in index}
        if any(above.values()):
            depths = {path: len([page for page in _trail(path, above) if page != trail[0]]) for path in trail}
        return root, [Listed(max(depths.get(path, 1), 1), path) for path in trail]
    # An index of chapters leads to their own indexes.
    listed = {line.path: line for line in index}
    if len(listed) < 0.6 * len(pages):
        listed = {}
        for line in index:
            below = (
                linked_pages(shelf, line.path, _parsed(shelf, line.path)) if _is_opening(line.path) else []
            )
            listed.setdefault(line.path, line)
            for inner in (inner for inner in below if inner.path.startswith(posixpath.dirname(line.path))):
                listed.setdefault(inner.path, inner._replace(depth=line.depth + inner.depth))
    return root, list(listed.values()) if len(listed) >= max(0.6 * len(pages), 2) else []


def _trail(start: str, following: dict[str, str]) -> list[str]:
    trail: dict[str, None] = {}
    while start and start not in trail:
        trail[start], start = None, following.get(start, "")
    return list(trail)


def _is_opening(path: str) -> bool:
    return bool(_OPENING_PAGE.fullmatch(posixpath.basename(path)))


def _from_names(shelf: Shelf) -> tuple[str, list[Listed]]:
    """A folder is a chapter. Stated positions come first, then names in their natural order."""
    pages = _published(shelf)
    for path in shelf.named("docusaurus.config.js", "docusaurus.config.ts", "mkdocs.yml")[:1]:
        docs = posixpath.join(posixpath.dirname(path), "docs/")
        pages = [page for page in pages if page.startswith(docs)] or pages
    if not pages:
        return "", []
    root = posixpath.commonpath([posixpath.dirname(page) for page in pages])
    inside: dict[str, set[str]] = defaultdict(set)
    for path in pages:
        while path != root:
            inside[posixpath.dirname(path)].add(path)
            path = posixpath.dirname(path)
    sidebar = "".join(map(shelf.text, shelf.named("sidebars.js", "sidebars.ts", "sidebars.json")[:1]))

    def stated(path: str) -> dict[str, Any]:
        if path not in inside:
            return front_matter(shelf.text(path))[0]
        found = shelf.settings(f"{path}/_category_.json") or shelf.settings(f"{path}/_category_.yml")
        opening = next((stated(page) for page in sorted(inside[path]) if _is_opening(page)), {})
        return opening | found if isinstance(found, dict) else opening

    def place(path: str) -> tuple[Any, ...]:
        name = re.sub(r"(?:^|(?<=/))\d+[-_. ]+|\.mdx?$", "", posixpath.relpath(path, root or "."))
        listed = re.search(rf"['\"]{re.escape(name)}['\"/]", sidebar)
        position = _first_text(stated(path), ("sidebar_position", "position", "nav_order", "weight", "order"))
        number = float(position) if re.fullmatch(r"-?\d+(?:\.\d+)?", position) else float("inf")
        return not _is_opening(path), listed.start() if listed else len(sidebar), number, _natural(path)

    def lines(folder: str, depth: int) -> Iterator[Listed]:
        for path in sorted(inside[folder], key=place):
            if path in inside:
                opening = next((page for page in sorted(inside[path]) if _is_opening(page)), "")
                yield Listed(depth, opening, _first_text(stated(path), ("label",)) or title_from_name(path))
                yield from lines(path, depth + 1)
            elif len(pages) == 1 or posixpath.join(root, "README.md") != path:
                yield Listed(depth, path)

    return root, list(lines(root, 1))


def title_from_name(path: str) -> str:
    name = re.sub(r"\.[A-Za-z]+$", "", posixpath.basename(path))
    title = " ".join(re.sub(r"^\d+[-_. ]+|[-_]", " ", name).split())
    return title[:1].upper() + title[1:]


def _natural(path: str) -> tuple[bool, list[tuple[int, str]]]:
    """2 before 10, and an appendix last."""
    parts = re.findall(r"(\d{1,18})|(\D+)", path.lower().removesuffix(posixpath.splitext(path)[1].lower()))
    is_appendix = posixpath.basename(path).lower().startswith("appendi")
    return is_appendix, [(int(number or 0), letters) for number, letters in parts]
