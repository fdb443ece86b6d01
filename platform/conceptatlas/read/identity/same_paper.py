"""When two records are the same paper, and the id of a record that has none."""

import hashlib
import re
import unicodedata
from dataclasses import replace

from rapidfuzz import fuzz

from conceptatlas.store.documents import Document

ANTHOLOGY_ID = re.compile(r"[A-Z]\d\d-\d{4}|\d{4}\.[a-z0-9]+-[a-zA-Z0-9]+\.\d+")
_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_NUMERAL = re.compile(r"\d+|\b[IVX]+\b")
_INITIALS = re.compile(r"(?:[^\W\d_]\.-?)+|[A-Z]{1,3}|(?:Jr|Sr)\.?")
# arXiv, bioRxiv, SSRN, Research Square, Preprints.org, TechRxiv, OSF and PsyArXiv.
_PREPRINT_DOI = re.compile(r"10\.(48550|1101|2139|21203|20944|36227|31219|31234)/")
_SECTION_WORDS_LISTED = (
    "a an the to of from in for and on this s introduction editorial editor editors guest preface foreword "
    "letter letters reply response comment comments commentary book books review reviews erratum errata "
    "correction corrigendum conclusion conclusions discussion summary overview abstract abstracts index "
    "contents note notes news special issue section author authors message chair chairs welcome obituary "
    "front back matter untitled announcements background methods results appendix chapter readme"
)
_SECTION_WORDS = frozenset(_SECTION_WORDS_LISTED.split())
# A title this long names one paper even where the year or the authors are missing.
_TELLING_TITLE = 25


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold().translate(_PLAIN_LETTERS)


def words(text: str) -> list[str]:
    return _WORD.findall(_plain(text))


def slug(text: str) -> str:
    return "-".join(words(text)) or text


def text_key(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    if text.isascii():
        return text.encode().lower().translate(None, _NOT_ALPHANUMERIC).decode()
    return "".join(words(text))


def surname(name: str) -> str:
    """The last word of the family name, from "Ann Lee", "Lee, Ann", "Lee A.B." or "LEE AB"."""
    parts = name.partition(",")[0].split()
    while "," not in name and len(parts) > 1 and _INITIALS.fullmatch(parts[-1]):
        parts.pop()
    return (words(" ".join(parts)) or [""])[-1]


def first_surname(document: Document) -> str:
    return surname(document.authors[0]) if document.authors else ""


def is_generic(title: str) -> bool:
    return all(word in _SECTION_WORDS for word in words(title[:200]))


def fingerprint(document: Document) -> str:
    """Eight hex digits from what names the paper, so that mending its other fields keeps them."""
    parts = [text_key(document.title), str(document.year), first_surname(document)]
    if is_generic(document.title) or not document.authors:
        parts += [document.doi.lower(), document.url, text_key(document.venue), text_key(_opening(document))]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:8]


def content_digest(document: Document) -> str:
    return hashlib.sha256(repr(replace(document, id="")).encode()).hexdigest()[:8]


def derived_id(document: Document) -> str:
    name = first_surname(document) or "-".join(words((document.title or _opening(document))[:200])[:3])
    parts = (name[:30], str(document.year or ""), fingerprint(document))
    return "-".join(part for part in parts if part)


def _opening(document: Document) -> str:
    return (document.abstract or document.text)[:1000]


def _similarity(one: str, other: str) -> float:
    """From 0 to 100, over the openings, since one copy is often cut short."""
    length = min(max(min(len(one), len(other)), 60), 400)
    return fuzz.ratio(text_key(one[:length]), text_key(other[:length]))


def _body_similarity(one: Document, other: Document) -> float | None:
    if one.abstract and other.abstract:
        return _similarity(one.abstract, other.abstract)
    return _similarity(one.text, other.text) if one.text and other.text else None


def _bodies_agree(one: Document, other: Document) -> bool:
    return (_body_similarity(one, other) or 0) >= 90


def _bodies_differ(one: Document, other: Document) -> bool:
    similarity = _body_similarity(one, other)
    return similarity is not None and similarity < 70


def _titles_differ(one: Document, other: Document) -> bool:
    return bool(one.title and other.title) and _similarity(one.title, other.title) < 70


def authors_differ(one: Document, other: Document) -> bool:
    if not (one.authors and other.authors):
        return False
    # Sources disagree on which part of a name is the family name.
    first, second = one.authors[0], other.authors[0]
    return surname(first) not in words(second) and surname(second) not in words(first)


def years_differ(one: Document, other: Document) -> bool:
    return bool(one.year and other.year) and one.year != other.year


def dois_differ(one: Document, other: Document) -> bool:
    if not (one.doi and other.doi) or one.doi.lower() == other.doi.lower():
        return False
    return bool(_PREPRINT_DOI.match(one.doi)) == bool(_PREPRINT_DOI.match(other.doi))


def clearly_differ(one: Document, other: Document) -> bool:
    """Too unlike to be one paper, whatever id they share."""
    return _titles_differ(one, other) and (_bodies_differ(one, other) or authors_differ(one, other))


def same_by_doi(one: Document, other: Document) -> bool:
    # The chapters of a book often carry the book's DOI.
    return bool(one.doi) and one.doi.lower() == other.doi.lower() and not clearly_differ(one, other)


def _is_preprint_of(file: Document, record: Document) -> bool:
    """The PDF that someone keeps beside a reference is often the version from a year or two before."""
    is_pair = is_bare_file(file) and not record.text
    return is_pair and 0 < (record.year or 0) - (file.year or 0) <= 2 and len(file.title) >= _TELLING_TITLE


def same_by_title(one: Document, other: Document) -> bool:
    title = text_key(one.title)
    if not title or title != text_key(other.title):
        return False
    if authors_differ(one, other) or dois_differ(one, other):
        return False
    if years_differ(one, other) and not (_is_preprint_of(one, other) or _is_preprint_of(other, one)):
        return False
    if is_generic(one.title):
        return _bodies_agree(one, other) and bool(one.authors and other.authors)
    if one.year and other.year and one.authors and other.authors:
        return True
    return _bodies_agree(one, other) or (len(title) >= _TELLING_TITLE and not _bodies_differ(one, other))


def same_under_one_key(one: Document, other: Document) -> bool:
    """Whether two records that share a BibTeX key or a file name are copies of one paper."""
    if same_by_doi(one, other):
        return True
    if bool(one.title) != bool(other.title):  # a table of texts for papers that are described elsewhere
        return not (_bodies_differ(one, other) or authors_differ(one, other))
    if text_key(one.title) != text_key(other.title) or dois_differ(one, other) or authors_differ(one, other):
        return False
    if is_generic(one.title) and (years_differ(one, other) or text_key(one.venue) != text_key(other.venue)):
        return False
    return not _bodies_differ(one, other) or bool(one.authors and not is_generic(one.title))


def is_bare_file(document: Document) -> bool:
    """A PDF or a note, whose title and authors are a guess from its layout."""
    return bool(document.text) and not document.venue


def is_revision(old: Document, new: Document) -> bool:
    """Whether a record under a stored paper's key is that paper with a mended title, author or text."""
    if dois_differ(old, new) or _NUMERAL.findall(old.title) != _NUMERAL.findall(new.title):
        return False
    if is_generic(old.title) or is_generic(new.title):
        return _bodies_agree(old, new)
    if text_key(old.title) == text_key(new.title):
        return not (authors_differ(old, new) and _bodies_differ(old, new))
    if _bodies_agree(old, new):
        return True
    return _similarity(old.title, new.title) >= 90 and not (
        _bodies_differ(old, new) or authors_differ(old, new)
    )
