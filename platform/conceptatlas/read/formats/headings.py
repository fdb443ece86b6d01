"""Which column of a table holds which field."""

import difflib
from collections.abc import Mapping, Sequence

from conceptatlas.errors import InputError
from conceptatlas.read.identity.same_paper import text_key

# For each field, its headings from the best to the worst. A row takes the first that is not empty.
_HEADINGS = {
    "id": "id, key, citation key, citekey, bibtex key, paper id, document id, doc id",
    "title": "title, document title, article title, paper title, item title, primary title, titel, titre, "
    "título, titolo, 文献标题, 标题, 题名, 篇名, 論文名, タイトル, 제목, название",
    "abstract": "abstract, abstract note, abstracts, summary, zusammenfassung, résumé, resumen, resumo, 摘要, "
    "抄録, 초록, аннотация, description",
    "text": "text, full text, body, content",
    "year": "year, publication year, pub year, year published, jahr, année, año, ano, anno, 年份, 年, 出版年, год, "
    "publication date, date published, published, date, cover date",
    "authors": "author full names, authors, author, author(s), author names, creators, autor, autoren, "
    "auteurs, auteur, autores, 作者, 著者, 저자, авторы",
    "venue": "venue, source title, publication title, journal, journal title, journal name, journal/book, "
    "source title/anthology title, container title, booktitle, conference name, conference, publication, "
    "zeitschrift, revue, revista, 来源出版物名称, 出版物名",
    "url": "url, link, article url, pdf link, dimensions url, 链接",
    "doi": "doi, item doi, doi link",
    "language": "language, language of original document, 原始文献语言",
    "label": "label, class, category",
    "keywords": "author keywords, keywords, keyword, manual tags, tags, index keywords, keywords plus, "
    "ieee terms, mesh terms, automatic tags, schlagwörter, mots-clés, palabras clave, 作者关键字, 关键词, 索引关键字",
    "citation_count": "citation count, cited by, cited by count, times cited, times cited wos core, "
    "article citation count, citations, cites, 施引文献",
    "references": "references, cited references, referenced works, 参考文献",
    "citing": "citing, citing id, citing doi",
    "cited": "cited, cited id, cited doi",
    "database_id": "eid, ut (unique wos id), ut (unique id), publication id, pmid",
    "author_ids": "author(s) id, author ids, 作者 id",
}
_WEB_OF_SCIENCE_TAGS = {
    "title": "TI", "abstract": "AB", "year": "PY, EY", "authors": "AF, AU", "venue": "SO", "doi": "DI",
    "language": "LA", "keywords": "DE, ID", "citation_count": "TC", "references": "CR", "database_id": "UT",
}  # fmt: skip
FIELDS = tuple(name for name in _HEADINGS if name not in ("database_id", "author_ids"))
Layout = dict[str, list[int]]


def _keyed(headings: Mapping[str, str]) -> dict[str, list[str]]:
    return {name: [text_key(heading) for heading in listed.split(",")] for name, listed in headings.items()}


_KEYS = _keyed(_HEADINGS)
_WEB_OF_SCIENCE_KEYS = _keyed(_WEB_OF_SCIENCE_TAGS)


def check_columns(columns: Mapping[str, str]) -> None:
    for name in columns:
        if name not in FIELDS:
            near = difflib.get_close_matches(name.lower(), FIELDS, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The fields are: {', '.join(FIELDS)}."
            raise InputError(f"--column {name}=...: there is no field called {name!r}. {hint}")


def heading_key(cell: str) -> str:
    return text_key(cell[:100]) or cell.strip()


def layout_of(row: Sequence[str], columns: Mapping[str, str]) -> Layout:
    """The columns for each field, if this row were the headings. The user's own choices come first."""
    positions: dict[str, list[int]] = {}
    for position, cell in enumerate(row):
        positions.setdefault(heading_key(cell), []).append(position)
    positions.pop("", None)
    chosen = {
        name: positions[key]
        for name, heading in columns.items()
        if (key := heading_key(heading)) in positions
    }
    for heading in columns.values():
        positions.pop(heading_key(heading), None)
    is_tagged = "ti" in positions and bool(positions.keys() & {"au", "af", "ab", "py"})
    known = _WEB_OF_SCIENCE_KEYS if is_tagged else _KEYS
    layout = {
        name: [position for key in keys for position in positions.get(key, ())]
        for name, keys in known.items()
    }
    return {name: found for name, found in layout.items() if found} | chosen


def holds_documents(layout: Layout) -> bool:
    return bool(layout.keys() & {"title", "abstract", "text"})


def holds_citations(layout: Layout) -> bool:
    return "citing" in layout and "cited" in layout
