"""Which column of a table holds which field, by its heading's words and by its values."""

import difflib
import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from conceptatlas.errors import InputError
from conceptatlas.read import fields
from conceptatlas.read.identity.same_paper import text_key, words

# For each field, the words that name it, from the best to the worst. After ? they need values that fit.
_CUES = {
    "database_id": "eid, ut unique wos id, ut unique id, publication id, pmid",
    "id": "id, key, citation key, cite key, bibtex key",
    "author_ids": "author id, authors id, author ids, 作者 id",
    "title": "title, titel, titre, titulo, titolo, tytul, 文献标题, 标题, 题名, 题目, 篇名, 論文名, "
    "タイトル, 제목, название, ?titles, ?display name, ?paper, ?article, ?name",
    "abstract": "abstract, abstract note, abstracts, summary, zusammenfassung, resume, resumen, resumo, "
    "摘要, 抄録, 초록, аннотация, description",
    "text": "text, body, content",
    "year": "year, pub year, jahr, erscheinungsjahr, annee, ano, anno, rok, 年份, 年, 出版年, 発行年, год, "
    "publication date, date published, published, date, cover date, pub date, ?yr, ?issued, ?datum, ?fecha, ?发表时间",
    "authors": "author full, authors, author, creators, creator, autor, autoren, auteurs, auteur, autores, autori, "
    "作者, 著者, 저자, авторы, ?contributors, ?writers, ?authorships",
    "venue": "venue, source title, publication title, pub title, journal, periodical, journal title, journal book, "
    "source title anthology, container title, book title, secondary title, publication name, conference, "
    "conference title, publication, zeitschrift, revue, revista, 来源出版物名称, 出版物名, 期刊, 文献来源, журнал, "
    "?source, ?published in, ?proceedings",
    "doi": "doi, digital object identifier, doi link",
    "url": "url, link, landing page url, pdf link, 链接, ?urls, ?links, ?plink, ?permalink",
    "language": "language, language original, 原始文献语言",
    "label": "label, class, category",
    "keywords": "author keywords, keywords, keyword, key words, manual tags, tags, index keywords, keywords plus, "
    "ieee terms, mesh terms, automatic tags, schlagworter, mots cles, palabras clave, 作者关键字, 关键词, 索引关键字, "
    "?subjects, ?subject terms, ?descriptors",
    "citation_count": "citation count, cited by, cited by count, times cited, times cited wos core, 施引文献, "
    "?citations, ?cites, ?citing works count",
    "references": "cited references, referenced works, references, 参考文献",
    "citing": "citing, citing id, citing doi",
    "cited": "cited, cited id, cited doi",
    "pages": "pages, pagination",
    "first_page": "page start, first page, biblio first page",
    "last_page": "page end, last page, biblio last page, other pages",
    "retracted": "retracted, is retracted",
}
# Web of Science's, Ovid's and RIS's.
_TAGS = {
    "title": "ti t1", "abstract": "ab n2", "year": "py y1 yr ey", "authors": "af fa au a1", "venue": "jn jf t2 jo so",
    "doi": "di do", "language": "la", "keywords": "de kw id", "citation_count": "tc", "references": "cr",
    "database_id": "ut", "first_page": "bp sp", "last_page": "ep", "url": "ur",
}  # fmt: skip
_SAY_NOTHING = frozenset(
    words("of the s de del full primary main display name names list document doc paper article item publication "
    "pub published dc prism location authorships")
)  # fmt: skip
# With one of these beside its cue, a heading is about something else.
_MISLEAD = frozenset(
    words("access accessed added address addresses affiliation affiliations corresponding count created editor "
    "editors email funding id ids institution institutions job labeled modified note notes number page pages patent "
    "per reviewer reviewed screening search secondary series size status type updated volume comments "
    "meeting birth short alternate")
)  # fmt: skip
_FITS: dict[str, Callable[[str], object]] = {
    "title": lambda value: (" " in value or not value.isascii()) and len(value) < 500 and "://" not in value,
    "abstract": lambda value: len(value) > 40 and " " in value,
    "year": lambda value: len(value) < 40 and fields.parse_year(value),
    "authors": re.compile(r"(?!.*://)[^\W\d_]{2}.*[ ,;|]|[^\W\d_]\.? |[^\x00-\x7f]").match,
    "venue": re.compile(r"(?i)(?!http|(?:scopus|pubmed|embase|web of science|medline)$).*[^\W\d_]{2}").match,
    "doi": fields.parse_doi,
    "url": re.compile(r"https?://").match,
    "keywords": re.compile(r"(?!http).*[^\W\d_]{2}").match,
    "citation_count": lambda value: fields.parse_count(value) is not None,
    "references": re.compile(r"(?s)(?=.*\d{4}).*\D").match,
}
# Values that tell their field under any heading.
_TELLING = {
    "doi": re.compile(r"(?i)(?:doi: ?|https?://(?:dx\.)?doi\.org/)?10\.\d{4,9}/\S+").fullmatch,
    "year": re.compile(r"19\d\d|20[0-3]\d").fullmatch,
    "authors": re.compile(r"(?:[^\W\d_][^\d,;.]{1,30},? (?:-?[A-Z]\. ?){1,3}(?:[;,] ?|and |$))+").fullmatch,
    "abstract": re.compile(r"(?s)(?=.{250})(?:[^\W\d_]+,? ){6}[^;]{100}.*\. ").match,
}
FIELDS = (
    "id", "title", "abstract", "text", "year", "authors", "venue", "url", "doi", "language", "label", "keywords",
    "citation_count", "references", "citing", "cited",
)  # fmt: skip
_PHRASES = [
    (name, rank, cue.strip().startswith("?"), frozenset(words(cue)), text_key(cue))
    for name, cues in _CUES.items()
    for rank, cue in enumerate(cues.split(","))
]
_LONGEST_HEADING = 7
Layout = dict[str, list[int]]  # a row takes a field from the first of its columns that is not empty
Sample = Sequence[Sequence[str]]


class _Claim(NamedTuple):
    """What a heading says. With any doubt, the values must fit the field."""

    doubt: int
    rank: int
    field: str


def check_columns(columns: Mapping[str, str]) -> None:
    for name in columns:
        if name not in FIELDS:
            near = difflib.get_close_matches(name.lower(), FIELDS, n=1)
            hint = f"Did you mean {near[0]}?" if near else f"The fields are: {', '.join(FIELDS)}."
            raise InputError(f"--column {name}=...: there is no field called {name!r}. {hint}")


def heading_key(cell: str) -> str:
    return text_key(cell[:100]) or cell.strip()


def _words_of(heading: str) -> list[str]:
    return words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))


@lru_cache(maxsize=4096)
def _claim(heading: str) -> _Claim | None:
    said = _words_of(heading)
    found, joined = [], "".join(said)
    for name, rank, is_weak, cue, key in _PHRASES if 0 < len(said) <= _LONGEST_HEADING else ():
        is_same = key == joined
        if not is_same and not cue.issubset(said):
            continue
        others = set() if is_same else set(said) - cue - _SAY_NOTHING
        if not others or not (others & _MISLEAD or name not in _FITS or cue <= _SAY_NOTHING):
            found.append((len(others), cue <= _SAY_NOTHING and not is_same, -len(cue), is_weak, rank, name))
    if not found:
        return None
    unknown, _, _, is_weak, rank, name = min(found)
    return _Claim(2 * unknown + is_weak, rank, name)


def layout_of(row: Sequence[str], columns: Mapping[str, str], sample: Sample = ()) -> Layout:
    """The columns for each field, if this row were the headings. The user's own choices come first."""
    keys = [heading_key(cell) for cell in row]
    chosen = {
        name: [keys.index(key)] for name, heading in columns.items() if (key := heading_key(heading)) in keys
    }
    free = [position for position in range(len(row)) if [position] not in chosen.values()]
    if {"ti", "t1"} & set(keys) and {"au", "af", "a1", "ab", "n2", "py"} & set(keys):
        tagged = {
            name: [at for tag in tags.split() for at in free if keys[at] == tag]
            for name, tags in _TAGS.items()
        }
        return {name: found for name, found in tagged.items() if found} | chosen
    claims = {at: claim for at in free if (claim := _claim(row[at][:100]))}
    # "Publication title" is the journal's beside another title, and else the paper's.
    if "title" not in chosen and all(claim.field != "title" for claim in claims.values()):
        for at in [at for at in free if keys[at] in ("publicationtitle", "booktitle")][:1]:
            claims[at] = _Claim(0, 0, "title")
    layout: Layout = {}
    for position, claim in sorted(claims.items(), key=lambda item: item[1]):
        if claim.doubt == 0:
            if claim.field != "references" or not _share(sample, position, str.isdigit) > 0.9:
                layout.setdefault(claim.field, []).append(position)
        elif claim.field not in layout and (
            not sample or _share(sample, position, _FITS[claim.field]) >= 0.6
        ):
            layout[claim.field] = [position]
    return layout | chosen


def told_by_values(row: Sequence[str], layout: Layout, sample: Sample) -> dict[str, int]:
    """For fields that no heading names, the one column whose values can be nothing else."""
    taken = {position for positions in layout.values() for position in positions}
    free = [
        at for at, cell in enumerate(row) if at not in taken and not _MISLEAD & set(_words_of(cell[:100]))
    ]
    lacking = _TELLING.keys() - layout.keys() - ({"abstract"} if "text" in layout else set())
    fitting = {
        name: [at for at in free if _share(sample, at, _TELLING[name]) >= 0.8] for name in sorted(lacking)
    }
    return {name: found[0] for name, found in fitting.items() if len(found) == 1}


def _share(sample: Sample, position: int, fits: Callable[[str], object]) -> float:
    cells = (cells[position].strip() for cells in sample if position < len(cells))
    values = [cell[:2000] for cell in cells if cell and cell not in fields.MISSING][:50]
    return sum(bool(fits(value)) for value in values) / max(len(values), 1)


def sureness(row: Sequence[str], layout: Layout, columns: Mapping[str, str]) -> float:
    """How many fields the row names. One that needs its values to be sure counts half."""
    claims = (
        None if name in columns else _claim(row[found[0]][:100]) for name, found in layout.items() if found
    )
    return sum(0.5 if claim and claim.doubt else 1 for claim in claims)


def holds_documents(layout: Layout) -> bool:
    return bool(layout.keys() & {"title", "abstract", "text"})


def holds_citations(layout: Layout) -> bool:
    return "citing" in layout and "cited" in layout
