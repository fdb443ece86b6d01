"""When two records are the same paper, and the id of a record that has none."""

import hashlib
import re
import unicodedata
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from conceptatlas.store.documents import Document

ANTHOLOGY_ID = re.compile(r"[A-Z]\d\d-\d{4}|\d{4}\.[a-z0-9]+-[a-zA-Z0-9]+\.\d+")
_NOT_ALPHANUMERIC = bytes(byte for byte in range(128) if not chr(byte).isalnum())
_WORD = re.compile(r"[^\W_]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_PLAIN_LETTERS = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
NUMERAL = re.compile(r"\d+|\b[IVX]+\b")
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
SECTION_WORDS = frozenset(_SECTION_WORDS_LISTED.split())
# A title this long names one paper even where the year or the authors are missing.
_TELLING_TITLE = 25
# So much of an abstract or a text is ever compared.
OPENING = 1000
# A preprint is kept or cited up to so long before the paper appears.
YEARS_EARLY = 2
_TRANSLATED = re.compile(r"([^\[]{8,})\[(.{4,})\]\W{0,3}")
# What a faulty parser of references leaves around a title: the last authors and the year, or "In".
_DEBRIS = re.compile(r"^(?:(?:.{0,300}\. )?(?:19|20)\d\d[a-z]?\. (?=.{20}))|\. In$")


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()
    for letter, plain in _PLAIN_LETTERS.items():  # Far quicker than `translate`.
        text = text.replace(letter, plain)
    return text


def words(text: str) -> list[str]:
    return _WORD.findall(_plain(text))


def slug(text: str) -> str:
    return "-".join(words(text)) or text


def text_key(text: str) -> str:
    """Only the letters and digits, without case or accents."""
    if text.isascii():
        return text.encode().lower().translate(None, _NOT_ALPHANUMERIC).decode()
    return "".join(words(text))


@lru_cache(maxsize=100_000)
def surname(name: str) -> str:
    """The last word of the family name, from "Ann Lee", "Lee, Ann", "Lee A.B." or "LEE AB"."""
    parts = name.partition(",")[0].split()
    while "," not in name and len(parts) > 1 and _INITIALS.fullmatch(parts[-1]):
        parts.pop()
    return (words(" ".join(parts)) or [""])[-1]


def first_surname(document: Document) -> str:
    return surname(document.authors[0]) if document.authors else ""


def is_generic(title: str) -> bool:
    return all(word in SECTION_WORDS for word in words(title[:200]))


def is_telling(title: str) -> bool:
    """Measured in bytes, since a Chinese title says as much in a third of the characters."""
    return len(text_key(title).encode()) >= _TELLING_TITLE


def title_forms(title: str) -> list[str]:
    """The title, or it and its translation in brackets, each alone. The main one comes first."""
    if ". " in title:
        title = _DEBRIS.sub("", title)
    if "]" in title and (parts := _TRANSLATED.fullmatch(title)):
        if is_telling(parts[2]):
            return [parts[1], parts[2], title]
        if not NUMERAL.search(parts[2]):
            return [parts[1], title]
    return [title]


def title_keys(document: Document) -> list[str]:
    return [key for form in title_forms(document.title) if (key := text_key(form))]


def ids_of(document: Document) -> tuple[str, ...]:
    return document.id, *document.other_ids


def anthology_id(document: Document) -> str:
    return next(filter(ANTHOLOGY_ID.fullmatch, ids_of(document)), "")


def fingerprint(document: Document) -> str:
    """Eight hex digits from what names the paper, so that mending its other fields keeps them."""
    parts = [text_key(document.title), str(document.year), first_surname(document)]
    if is_generic(document.title) or not document.authors:
        parts += [document.doi.lower(), document.url, text_key(document.venue), text_key(_opening(document))]
    return digest("\n".join(parts))


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]


def derived_id(document: Document) -> str:
    name = first_surname(document) or "-".join(words((document.title or _opening(document))[:200])[:3])
    parts = (name[:30], str(document.year or ""), fingerprint(document))
    return "-".join(part for part in parts if part)


def _opening(document: Document) -> str:
    return (document.abstract or document.text)[:OPENING]


def _similarity(one: str, other: str) -> float:
    """From 0 to 100, over the openings, since one copy is often cut short."""
    length = min(max(min(len(one), len(other)), 60), 400)
    return fuzz.ratio(text_key(one[:length]), text_key(other[:length]))


def _body_similarity(one: Document, other: Document) -> float | None:
    if one.abstract and other.abstract:
        return _similarity(one.abstract, other.abstract)
    return _similarity(one.text, other.text) if one.text and other.text else None


def bodies_agree(one: Document, other: Document, least: int = 90) -> bool:
    return (_body_similarity(one, other) or 0) >= least


def bodies_differ(one: Document, other: Document) -> bool:
    similarity = _body_similarity(one, other)
    return similarity is not None and similarity < 70


def same_titles(one: Document, other: Document) -> bool:
    return not set(title_keys(one)).isdisjoint(title_keys(other))


def _same_person(one: str, other: str) -> bool:
    # Sources disagree on which part of a name is the family name, and on where its words part.
    for name, second in ((one, other), (other, one)):
        family, parts = surname(name), words(second)
        spellings = [*parts, "".join(parts[-2:])]
        slips = len(family) >= 5
        if found := next((part for part in spellings if OSA.distance(part, family) <= slips), None):
            ours = {word[0] for word in words(name) if word != family}
            theirs = {word[0] for word in parts if word != found}
            return not (ours and theirs) or bool(ours & theirs)
    return False


def authors_differ(one: Document, other: Document) -> bool:
    """Neither the same first author nor mostly the same team."""
    if not (one.authors and other.authors) or one.authors[0] == other.authors[0]:
        return False
    if _same_person(one.authors[0], other.authors[0]):
        return False
    few, many = sorted((one.authors[:8], other.authors[:8]), key=len)
    shared = sum(any(_same_person(name, second) for second in many) for name in few)
    return shared < max(2, len(few) - 1)


def years_differ(one: Document, other: Document) -> bool:
    return bool(one.year and other.year) and one.year != other.year


def is_preprint(doi: str) -> bool:
    return bool(_PREPRINT_DOI.match(doi))


def dois_differ(one: Document, other: Document) -> bool:
    if not (one.doi and other.doi) or one.doi.lower() == other.doi.lower():
        return False
    return is_preprint(one.doi) == is_preprint(other.doi)


def clearly_differ(one: Document, other: Document) -> bool:
    """Too unlike to be one paper, whatever id they share."""
    if not (one.title and other.title) or _similarity(one.title, other.title) >= 70:
        return False
    return not same_titles(one, other) and (bodies_differ(one, other) or authors_differ(one, other))


def same_by_doi(one: Document, other: Document) -> bool:
    # The chapters of a book often carry the book's DOI.
    return bool(one.doi) and one.doi.lower() == other.doi.lower() and not clearly_differ(one, other)


def is_bare_file(document: Document) -> bool:
    """A PDF or a note, whose title and authors are a guess from its layout."""
    return bool(document.text) and not document.venue


def _is_early_copy(copy: Document, record: Document) -> bool:
    """A kept PDF, or a citation with no venue, is often of the version from a year or two before."""
    is_citation = record.venue and not (copy.venue or copy.abstract or copy.doi or copy.url)
    is_pair = is_citation or (is_bare_file(copy) and not record.text)
    return (
        bool(is_pair) and 0 < (record.year or 0) - (copy.year or 0) <= YEARS_EARLY and is_telling(copy.title)
    )


def contradict(one: Document, other: Document) -> bool:
    """Whether their DOIs or years tell apart two records that are alike in all else."""
    if years_differ(one, other) and not (_is_early_copy(one, other) or _is_early_copy(other, one)):
        return True
    return dois_differ(one, other)


def same_by_title(one: Document, other: Document) -> bool:
    if not same_titles(one, other) or contradict(one, other) or authors_differ(one, other):
        return False
    has_authors = bool(one.authors and other.authors)
    if is_generic(one.title):
        return has_authors and bodies_agree(one, other)
    if (has_authors and one.year and other.year) or bodies_agree(one, other):
        return True
    # What passes for a PDF's abstract may be any paragraph, so it is no evidence against.
    is_file_and_record = is_bare_file(one) != is_bare_file(other)
    return (has_authors or is_telling(one.title)) and (is_file_and_record or not bodies_differ(one, other))
