"""A book's title, authors and address, from the settings of the tool that publishes it."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from conceptatlas.read import fields
from conceptatlas.read.books.markdown import front_matter
from conceptatlas.read.books.page import parse_html
from conceptatlas.read.books.sections import Imprint
from conceptatlas.read.books.shelf import HTML, Shelf
from conceptatlas.read.formats.names import given_first, split_names

_YAML = ("_config.yml", "_quarto.yml", "myst.yml", "mkdocs.yml", "mkdocs.yaml", "book.json")
# Settings that are programs are never run: only their plain assignments are read.
_ASSIGNED = (
    "book.toml",
    "conf.py",
    "config.ini",
    "docusaurus.config.js",
    "docusaurus.config.ts",
    "hugo.toml",
)
_ASSIGNMENT = re.compile(r"(?m)^[ \t]*([\w-]+) *[=:] *(\[[^\]]*\]|.+)")
_QUOTED = re.compile(r"\"([^\"]*)\"|'([^']*)'")
_SITE_KEYS = ("site_url", "site-url", "html_baseurl", "baseurl", "baseURL", "url")
_SITE_LINK = re.compile(
    r"(?i)\[[^\[\]]{0,30}\b(?:book(?:'s)? (?:web ?)?site|read (?:it |the book )?online|online (?:book|version))\b"
    r"[^\[\]]{0,30}\]\((https?://[^\s()]+)\)"
)


def find_imprint(shelf: Shelf, root: str, pages: list[str]) -> Imprint:
    stated = list(_statements(shelf, root, pages))
    site, ending = next(((found.site, found.ending) for found in stated if is_address(found.site)), ("", ""))
    return Imprint(
        next((found.title for found in stated if found.title), ""),
        next((found.authors for found in stated if found.authors), ()),
        site.removesuffix("index.html").rstrip("/") + "/" if site else "",
        ending,
    )


def is_address(text: str) -> bool:
    return bool(re.fullmatch(r"https?://[\w-]+\.[^\s<>\"]+", text))


def people(value: Any) -> tuple[str, ...]:
    listed = value if isinstance(value, list) else [value]
    texts = (item.get("name") if isinstance(item, dict) else item for item in listed)
    names = (
        name for text in texts if isinstance(text, str) for name in split_names(text.removeprefix("by "))
    )
    return fields.distinct(
        given_first(fields.one_line(re.sub(r"<.*>|^\s*with .*", "", name))) for name in names
    )


def _statements(shelf: Shelf, root: str, pages: list[str]) -> Iterator[Imprint]:
    def beside(*names: str) -> list[str]:
        """In the book's folder or one above it, the nearest first."""
        return [path for path in shelf.named(*names) if root.startswith(posixpath.dirname(path))][::-1]

    for path in beside(*_YAML):
        values = shelf.settings(path)
        if isinstance(values, dict):
            groups = (values.get(key) for key in ("html", "project", "website", "book"))
            for group in [group for group in groups if isinstance(group, dict)]:
                values |= group
            has_folders = "mkdocs" in path and values.get("use_directory_urls", "true") in ("true", "True")
            yield _from_settings(values)._replace(ending="/" if has_folders else ".html")
    for path in beside(*_ASSIGNED):
        values = {}
        for key, text in _ASSIGNMENT.findall(shelf.text(path)):
            quoted = [double or single for double, single in _QUOTED.findall(text)]
            values.setdefault(
                key, text if path.endswith(".ini") else quoted if text[0] == "[" else "".join(quoted[:1])
            )
        found = _from_settings(values)
        if "docusaurus" in path and found.site:
            parts = (found.site, values.get("baseUrl", ""), values.get("routeBasePath", "docs"))
            found = found._replace(
                site="/".join(filter(None, (str(part).strip("/") for part in parts))), ending=""
            )
        yield found
    if pages and pages[0].lower().endswith(HTML):
        yield _from_html(shelf, pages)
    elif pages and (len(pages) == 1 or posixpath.basename(pages[0]).lower().startswith("index.")):
        yield _from_settings(front_matter(shelf.text(pages[0]))[0])
    for path in beside("CNAME"):
        yield Imprint(site=f"https://{shelf.text(path).strip()}")
    for path in beside("README.md"):
        link = _SITE_LINK.search(shelf.text(path))
        yield Imprint(site=link[1] if link else "")


def _from_settings(values: dict[str, Any]) -> Imprint:
    texts = {key: fields.one_line(value) for key, value in values.items() if isinstance(value, str)}
    site = next((texts[key] for key in _SITE_KEYS if is_address(texts.get(key, ""))), "")
    if texts.get("baseurl", "").startswith("/"):  # Jekyll
        site = site.rstrip("/") + texts["baseurl"]
    authors = values.get("authors") or values.get("author") or values.get("site_author")
    return Imprint(
        texts.get("project") or texts.get("title") or texts.get("site_name", ""), people(authors), site
    )


def _from_html(shelf: Shelf, pages: list[str]) -> Imprint:
    """A site's name is what its pages' titles have in common."""
    trees = [parse_html(shelf.text(path)) for path in pages[-1 : -len(pages) - 1 : -max(len(pages) // 3, 1)]]
    parts = [re.split(r" [|·—–-] ", fields.one_line(tree.findtext(".//title") or "")) for tree in trees]
    shared = " - ".join(part for part in parts[0] if all(part in others for others in parts))
    title = re.sub(r"(?: v?\d+(?:\.\w+)+)? documentation$", "", shared)
    return Imprint(
        title, people(trees[0].xpath("//meta[@name='author' or @name='citation_author']/@content"))
    )
