"""BibTeX and BibLaTeX, with the fields that Scopus, Web of Science and Zotero add."""

import re
from collections.abc import Iterator
from functools import lru_cache

from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.bibliographic import Description, split_keywords, split_references
from conceptatlas.read.formats.bibtex_syntax import Entry, Parser
from conceptatlas.read.formats.latex import latex_to_text
from conceptatlas.read.formats.names import given_first
from conceptatlas.read.records import Finding, Problem

_NAME_BOUNDARY = re.compile(r"[{}]| and ", re.IGNORECASE)
_ESCAPE_IN_ADDRESS = re.compile(r"\\url|\\(?=[_%&#~$])|\\textunderscore ?|[{}]")
_INHERITED = ("booktitle", "year", "date")
_KEPT_FIELDS = {"title", "author", "journal", "journaltitle", "booktitle", "year", "abstract"}


def read_bibtex(source: SourceFile) -> Iterator[Finding]:
    parents: dict[str, dict[str, str]] = {}
    items = list(Parser(source.name, source.text).entries())
    wanted = {item.values.get("crossref", "").lower() for item in items if isinstance(item, Entry)} - {""}
    for item in items:
        if isinstance(item, Entry) and item.key.lower() in wanted:
            parents[item.key.lower()] = {"booktitle": item.values.get("title", ""), **item.values}
    for item in items:
        if isinstance(item, Problem):
            yield item
            continue
        place = f"line {item.line}"
        for name in sorted(item.undefined.keys() & _KEPT_FIELDS):
            cause = f"no @string defines {item.undefined[name]}, so the {name} of {item.key} lacks it."
            yield Problem(source.name, place, cause, skipped=False)
        parent = parents.get(item.values.get("crossref", "").lower(), {})
        values = {name: parent[name] for name in _INHERITED if name in parent} | item.values
        yield from _describe(item.key, values).findings(source.name, place)


def _describe(key: str, values: dict[str, str]) -> Description:
    def raw(*names: str) -> str:
        return next((values[name] for name in names if values.get(name)), "")

    def text(*names: str) -> str:
        return latex_to_text(" ".join(raw(*names).split()))

    title, subtitle = text("title"), text("subtitle")
    url = raw("url") or (raw("howpublished") if raw("howpublished").startswith(("\\url", "http")) else "")
    if not url and raw("archiveprefix", "eprinttype").lower() == "arxiv" and raw("eprint"):
        url = f"https://arxiv.org/abs/{raw('eprint')}"
    return Description(
        key=key,
        title=f"{title}: {subtitle}" if title and subtitle else title,
        title_is_literal="\\textless{}" in raw("title") or "\\textbackslash{}" in raw("title"),
        abstract=text("abstract"),
        year=text("year", "date"),
        authors=[_person(name) for name in _split_people(" ".join(raw("author", "editor").split()))],
        venue=text("journal", "journaltitle"),
        booktitle=text("booktitle", "eventtitle"),
        url=_ESCAPE_IN_ADDRESS.sub("", url),
        doi=_ESCAPE_IN_ADDRESS.sub("", raw("doi").replace("\\textunderscore", "_")),
        language=raw("language", "langid"),
        keywords=split_keywords(text("author_keywords", "keywords", "keyword", "keywords-plus")),
        citation_count=raw("times-cited"),
        notes=raw("note"),
        references=_references(values),
    )


def _references(values: dict[str, str]) -> list[str]:
    if web_of_science := values.get("cited-references"):
        return latex_to_text(web_of_science).split("\n")
    scopus = split_references(latex_to_text(" ".join(values.get("references", "").split())))
    return scopus + values.get("cites", "").split(",")  # JabRef lists keys


def _split_people(value: str) -> Iterator[str]:
    """Part at "and", but not inside braces."""
    depth = start = 0
    for boundary in _NAME_BOUNDARY.finditer(value):
        depth += {"{": 1, "}": -1}.get(boundary[0], 0)
        if depth <= 0 and len(boundary[0]) > 1:
            yield value[start : boundary.start()]
            start = boundary.end()
    yield value[start:]


@lru_cache(maxsize=65536)
def _person(name: str) -> str:
    name = name.strip()
    if name.startswith("{") and _is_one_group(name):
        return latex_to_text(name)
    parts = dict(re.findall(r"\b(family|given|prefix|suffix)=([^,]*)", name))  # BibLaTeX's long form
    if "family" in parts:
        return latex_to_text(
            " ".join(parts.get(part, "") for part in ("given", "prefix", "family", "suffix"))
        )
    return given_first(latex_to_text(name))


def _is_one_group(name: str) -> bool:
    """{Wildlife Trust, Kent} is one literal name, and {van Dam}, {Ann} is not."""
    depth = 0
    for character in name[:-1]:
        depth += {"{": 1, "}": -1}.get(character, 0)
        if depth <= 0:
            return False
    return name.endswith("}")
