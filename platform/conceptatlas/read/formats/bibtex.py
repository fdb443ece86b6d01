"""BibTeX and BibLaTeX, with the fields that Scopus, Web of Science and Zotero add."""

import re
from collections.abc import Iterator
from functools import lru_cache

from conceptatlas.read.files import SourceFile
from conceptatlas.read.formats.bibliographic import Description, split_keywords, split_references
from conceptatlas.read.formats.bibtex_entries import BRACED, Entry, read_entries
from conceptatlas.read.formats.latex import latex_to_text
from conceptatlas.read.formats.names import given_first
from conceptatlas.read.records import Finding, Problem

_ESCAPE_IN_ADDRESS = re.compile(r"\\url|\\(?=[_%&#~$])|\\textunderscore ?|[{}]")
_INHERITED = ("booktitle", "year", "date")


def read_bibtex(source: SourceFile) -> Iterator[Finding]:
    items = list(read_entries(source.name, source.text))
    by_key = {item.key.lower(): item.values for item in items if isinstance(item, Entry) and item.key}
    for item in items:
        if isinstance(item, Problem):
            yield item
            continue
        parent = by_key.get(item.values.get("crossref", "").lower(), {})
        values = {"booktitle": parent.get("title", "")} | {
            name: parent[name] for name in _INHERITED if name in parent
        }
        yield from _describe(item.key, values | item.values).findings(source.name, item.place)


def _describe(key: str, values: dict[str, str]) -> Description:
    from bibtexparser.middlewares.names import split_multiple_persons_names

    def raw(*names: str) -> str:
        return next(filter(None, map(values.get, names)), "")

    def text(*names: str) -> str:
        return latex_to_text(" ".join(value.split())) if (value := raw(*names)) else ""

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
        authors=list(map(_person, split_multiple_persons_names(" ".join(raw("author", "editor").split())))),
        venue=text("journal", "journaltitle"),
        booktitle=text("booktitle", "eventtitle"),
        pages=text("pages"),
        url=_ESCAPE_IN_ADDRESS.sub("", url),
        doi=_ESCAPE_IN_ADDRESS.sub("", raw("doi").replace("\\textunderscore", "_")),
        language=raw("language", "langid"),
        keywords=split_keywords(text("author_keywords", "keywords", "keyword", "keywords-plus")),
        citation_count=raw("times-cited"),
        notes=raw("note", "annote"),
        references=_references(values),
    )


def _references(values: dict[str, str]) -> list[str]:
    if web_of_science := values.get("cited-references"):
        return latex_to_text(web_of_science).split("\n")
    scopus = split_references(latex_to_text(" ".join(values.get("references", "").split())))
    return scopus + values.get("cites", "").split(",")  # JabRef lists keys


@lru_cache(maxsize=65536)
def _person(name: str) -> str:
    if re.fullmatch(BRACED, name):  # {Wildlife Trust, Kent} is one literal name
        return latex_to_text(name)
    parts = dict(re.findall(r"\b(family|given|prefix|suffix)=([^,]*)", name))  # BibLaTeX's long form
    if "family" in parts:
        return latex_to_text(
            " ".join(parts.get(part, "") for part in ("given", "prefix", "family", "suffix"))
        )
    return given_first(latex_to_text(name))
