"""The values that every format has, from the ways in which they are written."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/[^\s\"|]+")
_HALF_PAIR = re.compile("[\ud800-\udfff]")
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:(?:[01]\d[0-3]\d)?(?!\d))")
_COUNT = re.compile(r"(\d{1,3}(?:[,. '\u00a0\u202f]\d{3}){1,3}|\d{1,12})(?:[.,]0{1,2})?")
_ENTITY = re.compile(r"&#?\w{2,30};")
# Text that was decoded in the wrong encoding has two such signs in a row, as in Ã¼ for ü. Looking first saves time.
_SIGNS_IN_A_ROW = re.compile(r"[^\x00-\x7f]{2}|[ÂÃ] ")
_INLINE_TAGS = "i|b|u|em|strong|sub|sup|inf|sc|scp|span|italic|bold|tt|small"
_PAIRED_TAG = re.compile(
    rf"<((?:jats:)?(?:{_INLINE_TAGS}))(?: [^<>]{{0,200}})?>(.{{0,500}}?)</\1>", re.I | re.S
)
_BLOCK_TAG = re.compile(
    r"</?(?:p|br|div|jats:(?:p|sec|title|list|list-item))(?: [\w:-]+=[^<>]{0,200})? ?/?>", re.I
)
_NAMESPACED_TAG = re.compile(r"</?(?:(?:jats|mml):[\w-]+|inline-formula|tex-math)(?: [^<>]{0,300})?/?>")
_NO_ABSTRACT = re.compile(
    r"\W*(no abstract( is)?( available| provided| found)?|abstract (is )?(not available|unavailable)"
    r"|not available|n/?a|none|null|nan|无可用摘要|无摘要|無可用摘要)?\W*",
    re.I,
)
_COPYRIGHT = re.compile(
    r"(?:(?:Crown )?Copyright:? ?)?(?:©|Ⓒ|\([Cc]\) ?(?=(?:19|20)\d\d))"
    r"|(?:Crown )?Copyright:? (?:\([Cc]\)|(?:19|20)\d\d)"
    r"|\((?:PsycINFO|PsycInfo) Database Record|This article is protected by copyright"
    r"|Published by (?:Elsevier|Oxford|Wiley|Springer|BMJ)|All rights reserved"
)
_TAIL_LENGTH = 600
_LANGUAGES = {
    "en": "eng english 英语", "fr": "fra fre french français", "de": "deu ger german ngerman deutsch",
    "es": "spa spanish español", "pt": "por portuguese", "it": "ita italian", "nl": "nld dut dutch",
    "zh": "zho chi chinese 中文", "ja": "jpn japanese", "ko": "kor korean", "ru": "rus russian",
    "pl": "pol polish", "tr": "tur turkish", "ar": "ara arabic", "cs": "ces cze czech", "sv": "swe swedish",
    "no": "nor norwegian", "da": "dan danish", "fi": "fin finnish", "hu": "hun hungarian",
    "fa": "fas per persian", "uk": "ukr ukrainian", "el": "ell gre greek", "hi": "hin hindi",
    "id": "ind indonesian", "hr": "hrv croatian", "ro": "ron rum romanian", "he": "heb hebrew",
}  # fmt: skip
_LANGUAGE_CODES = {name: code for code, names in _LANGUAGES.items() for name in names.split()}
_LANGUAGE_CODES |= {"american": "en", "british": "en"}


def storable(value: str) -> str:
    """Without NUL, and without half surrogate pairs (from JSON escapes or file names), which UTF-8 lacks."""
    value = value.replace("\x00", "")
    return value if value.isascii() else _HALF_PAIR.sub("\ufffd", value)


def one_line(value: str) -> str:
    if value.isascii() and value.isprintable() and "  " not in value:
        return value.strip()
    return unicodedata.normalize("NFC", " ".join(value.split()))


def without_markup(value: str, *, title: bool = False) -> str:
    """Undo HTML entities and formatting. A lone <unit>, a < b or AT&T is text, and stays."""
    if not value.isascii() and _SIGNS_IN_A_ROW.search(value):
        from ftfy import fix_encoding

        value = fix_encoding(value)
    if "&" in value and _ENTITY.search(value):
        from ftfy.fixes import unescape_html

        value = unescape_html(unescape_html(value))
    if "<" in value:
        for _ in range(3):
            value = _PAIRED_TAG.sub(_title_tag if title else r"\2", value) if "</" in value else value
        value = _NAMESPACED_TAG.sub("", value if title else _BLOCK_TAG.sub(" ", value))
    return one_line(value)


def _title_tag(match: re.Match[str]) -> str:
    """Publishers set species and formulas with tags. Any other tag in a title is what the title is about."""
    return match[0] if match[1].lower() in ("b", "u", "strong") else match[2]


def bare_abstract(abstract: str) -> str:
    """The abstract without a placeholder or a publisher's copyright line."""
    if len(abstract) < 60 and _NO_ABSTRACT.fullmatch(abstract):
        return ""
    for notice in _COPYRIGHT.finditer(abstract, max(len(abstract) - _TAIL_LENGTH, 0)):
        before = abstract[: notice.start()].rstrip()
        dated = re.match(r"\W{0,3}(19|20)\d\d", abstract[notice.end() :])
        if before and (before[-1] in '.!?)"”。' or (dated and notice[0].endswith("©"))):
            return bare_abstract(before) if len(before) < 60 else before
    # Older Scopus records open with the notice, and nothing but a full stop marks its end.
    if leading := re.match(r"(?:Copyright )?© ?(?:19|20)\d\d[^.]{0,100}(?:\.[A-Z])*\. ?", abstract):
        return re.sub(r"^All rights reserved\. ?", "", abstract[leading.end() :])
    return abstract


def parse_doi(value: str) -> str:
    """The first DOI in the value, with no resolver in front. DOIs ignore case, so compare them in lower case."""
    if "10." not in value:
        return ""
    match = _DOI.search(unquote(value) if "%" in value else value)
    if not match:
        return ""
    doi = match[0].rstrip(".,;'")
    for opening, closing in ("()", "[]", "{}", "<>"):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            doi = doi[:-1].rstrip(".,;")
    return doi


def parse_year(value: str) -> int | None:
    match = _YEAR.search(value)
    if match:
        return int(match[1])
    # Alone, any four digits will do, also where a spreadsheet took them for an amount.
    grouped = re.fullmatch(r"([12])[,. '\u00a0\u202f]?(\d{3})(?:[.,]0+)?", value.strip())
    return int(grouped[1] + grouped[2]) if grouped else None


def parse_count(value: str) -> int | None:
    if re.fullmatch(r"\d\.\d{1,9}[Ee]\+?0?\d", value):
        return round(float(value))
    match = _COUNT.fullmatch(value.strip())
    return int(re.sub(r"\D", "", match[1])) if match else None


def parse_pages(value: str) -> str:
    """As in 12-19, whatever the dash."""
    return "-".join(part.strip() for part in re.split("[-‐–—]+", value.removeprefix("pp.")) if part.strip())[
        :40
    ]


def parse_language(value: str) -> str:
    words = re.findall(r"[^\W\d_]+", value.lower())
    if not words:
        return ""
    return _LANGUAGE_CODES.get(words[0], words[0] if len(words[0]) == 2 and words[0].isascii() else "")


def distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for value in values if value))
