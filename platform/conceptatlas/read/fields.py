"""The values that every format has, from the ways in which they are written."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import unquote

_DOI = re.compile(r"(?<![\d.])10\.\d{4,9}/[^\s\"|]+")
_DASH = re.compile(r"\s*[-‐–—]+\s*")
_HALF_PAIR = re.compile("[\ud800-\udfff]")
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:(?:[01]\d[0-3]\d)?(?!\d))")
_COUNT = re.compile(r"(\d{1,3}(?:[,. '\u00a0\u202f]\d{3}){1,3}|\d{1,12})(?:[.,]0{1,2})?")
_ENTITY = re.compile(r"&#?\w{2,30};")
# Text that was decoded in the wrong encoding has two such signs in a row, as in Ã¼ for ü. Looking first saves time.
_SIGNS_IN_A_ROW = re.compile(r"[\x80-\x9fÂ-ôĂĹ√‚РСГ](?:[^\x00-\x7f]|(?<=[\x80-\x9fÂÃ]))")
_TAG = re.compile(r"<(/?)([A-Za-z][\w.-]{0,40}:)?([A-Za-z][\w-]{0,40})(\s+[\w:-]+=[^<>]{0,400})?\s*(/?)>")
# Publishers set species and formulas with these. Any other tag in a title is what the title is about.
_IN_TITLES = re.compile(
    r"i|em|su[bp](?:script)?|inf|scp?|span|italic|tt|small|font|(?:inline-)?formula|tex(?:-math)?"
)
_IN_A_LINE = re.compile(
    rf"{_IN_TITLES.pattern}|[abu]|strong|bold|underline|monospace|ext-link|uri|xref|m[a-z]+"
)
_NEVER_SHOWN = re.compile(
    r"(?is)<!--.{0,2000}?-->|<\?[a-z].{0,200}?\?>|<!\[CDATA\[|\]\]>"
    r"|<(\w+:)?annotation\b.{0,2000}?annotation>"
)
_HEADING = re.compile(r"(?i)<((?:\w+:)?title|h[1-6])>\s*([^<>]{1,100}?)[\s:.]*</\1>")
# What tables made by R, pandas, Excel and databases have in place of nothing.
MISSING = frozenset({"NA", "N/A", "#N/A", "NULL", "NaN", "nan", "\\N"})
_NO_ABSTRACT = re.compile(
    r"\W*(no abstract( is)?( available| provided| found)?|abstract (is )?(not available|unavailable)"
    r"|not available|n/?a|none|null|nan|无可用摘要|无摘要|無可用摘要)?\W*",
    re.I,
)
_DATE = r"(?:19|20)\d\d"
_SIGN = (
    rf"(?:(?:Crown )?(?:Copyright|COPYRIGHT):? ?)?(?:©|Ⓒ|ⓒ|\[[Cc]opyright\]|\([Cc]\) ?(?={_DATE}|The Author))"
)
_NOTICE_MARKS = (
    *"©Ⓒⓒ", "(C)", "(c)", "opyright", "COPYRIGHT", "ABSTRACT", "ights res", "ights Res", "Published by",
    "ccess article",
)  # fmt: skip
# These show where they end, so they go wherever they stand.
_CLOSED_NOTICE = re.compile(
    rf" ?\([^()]{{0,60}}(?:\([Cc]\)|©) ?{_DATE}[^()]{{0,150}}\)\.?"
    r"| ?\[(?:ABSTRACT FROM [A-Z]+|[A-Z]+ ABSTRACT)\]"
    r"| ?This is an [Oo]pen[ -][Aa]ccess article (?:[^.]|\.(?![ A-Z]|$)){0,500}\.?"
    rf"|(?<=[.!?]) {_SIGN} ?{_DATE}.{{0,150}}?All [Rr]ights [Rr]eserved\.(?= .{{300}})"
)
_LAST_NOTICE = re.compile(
    rf"[(\[]?(?:{_SIGN}|(?:Crown )?Copyright:? (?:\([Cc]\)|{_DATE}|The Author|of .{{1,200}} is the property of)"
    r"|This article is protected by copyright|All [Rr]ights [Rr]eserved"
    r"|Published by (?:[A-Z]\S* ){0,4}(?:Elsevier|Wiley|Springer|BMJ|Press|Ltd|Inc|Publishing))"
)
_TAIL_LENGTH = 800
# A notice in front runs on through names and the words that join them, and nothing marks its end.
_JOINING = "by|the|of|and|for|on|behalf|part|et|al|published|under|exclusive|licen[cs]e|to|rights|reserved|authors?|de"
_FIRST_NOTICE = re.compile(
    rf"(?:{_SIGN}|Copyright:? {_DATE})(?:[\W\d]|[^\Wa-z]\w*+|(?:{_JOINING}|s)(?![a-z]))*+"
)
_OWNER = re.compile(
    r"(?:Ltd|Inc|LLC|GmbH|KGaA|B\.V|Society|Association|Press|[Pp]ublished|Licensee|Authors?|IEEE|ACM)(?![a-z])\.?"
)
_FULL_STOP = re.compile(r"(?<!\bCo)(?<!\b[A-Z])\.(?: |(?=[A-Z]))|(?<=\.[A-Z])\. ?(?=[A-Z](?!\.))")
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
        value = _without_tags(_NEVER_SHOWN.sub("", value), title)
    return one_line(value)


def _without_tags(value: str, in_title: bool) -> str:
    closed = {tag[3].lower() for tag in _TAG.finditer(value) if tag[1]}
    whole = re.fullmatch(r"(?s)\s*<(\w+)>[^<]*</\1>\s*", value)
    around_all = whole and whole[1].lower()

    def replacement(tag: re.Match[str]) -> str:
        name = tag[3].lower()
        is_markup = name in closed or any(tag.group(2, 4, 5)) or name in ("p", "br")
        if not is_markup or (in_title and not (tag[2] or name == around_all or _IN_TITLES.fullmatch(name))):
            return tag[0]
        return "" if _IN_A_LINE.fullmatch(name) else " "

    return _TAG.sub(replacement, value if in_title else _HEADING.sub(r" \2: ", value))


def bare_abstract(abstract: str) -> str:
    """The abstract without a placeholder or a copyright line."""
    if places := [place for mark in _NOTICE_MARKS if (place := abstract.find(mark)) >= 0]:
        start = max(min(places) - 80, 0)  # searching all of it would take most of a reader's time
        abstract = (abstract[:start] + _CLOSED_NOTICE.sub("", abstract[start:])).strip()
        abstract = _after_first_notice(abstract) if start == 0 else abstract
        abstract = _before_last_notice(abstract, start)
    return "" if len(abstract) < 60 and _NO_ABSTRACT.fullmatch(abstract) else abstract


def _before_last_notice(abstract: str, start: int) -> str:
    for notice in _LAST_NOTICE.finditer(abstract, max(len(abstract) - _TAIL_LENGTH, start)):
        before = abstract[: notice.start()].rstrip()
        is_dated = (
            re.match(rf"\W{{0,3}}{_DATE}", abstract[notice.end() :]) and len(abstract) - notice.end() < 200
        )
        if before and (before[-1] in '.!?)]"”。' or (is_dated and "(c)" not in notice[0])):
            return before
    return abstract


def _after_first_notice(abstract: str) -> str:
    run = _FIRST_NOTICE.match(abstract)
    if not run or run.end() == len(abstract):
        return "" if run else abstract
    # The run ends within the abstract's first words. They start after the last full stop, unless an owner does.
    start = max((stop.end() for stop in _FULL_STOP.finditer(run[0])), default=0)
    rest = run[0][start:]
    if start == 0 or re.search(r"[Pp]ublished|Licensee|behalf|licen[cs]e", rest):
        ends = (
            [owner.end() for owner in _OWNER.finditer(rest) if rest[owner.end() :][:1].isupper()][:1]
            or [glued.end() for glued in re.finditer(r"[a-z]{3}(?=[A-Z](?:[a-z]| ))|\d{4}(?=[A-Z])", rest)][
                -1:
            ]
            or [
                word.start()
                for word in re.finditer(r"\b(?:The|This|We|In|An?|Background)\b(?! Author)", rest)
            ][-1:]
            or [word.start() for word in re.finditer(r"(?<= )[A-Z]", rest)][-1:]
        )
        start += ends[0] if ends else len(rest)
    return abstract[start:].strip()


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


def _plain_number(value: str) -> str:
    value = unicodedata.normalize("NFKC", value).strip()
    return str(round(float(value))) if re.fullmatch(r"\d(?:\.\d{1,9})?[Ee]\+?0?\d", value) else value


def parse_year(value: str) -> int | None:
    if not value:
        return None
    match = _YEAR.search(value := _plain_number(value))
    if match:
        return int(match[1])
    # Alone, any four digits will do, also where a spreadsheet took them for an amount.
    grouped = re.fullmatch(r"([12])[,. '\u00a0\u202f]?(\d{3})(?:[.,]0+)?", value.strip())
    return int(grouped[1] + grouped[2]) if grouped else None


def parse_count(value: str) -> int | None:
    match = _COUNT.fullmatch(_plain_number(value))
    return int(re.sub(r"\D", "", match[1])) if match else None


def parse_pages(value: str) -> str:
    """As in 12-19, whatever the dash."""
    return _DASH.sub("-", value[:40].removeprefix("pp.")).strip("- \n")


def parse_language(value: str) -> str:
    words = re.findall(r"[^\W\d_]+", value.lower())
    if not words:
        return ""
    return _LANGUAGE_CODES.get(words[0], words[0] if len(words[0]) == 2 and words[0].isascii() else "")


def sentences(*parts: str) -> str:
    return " ".join(part if part[-1] in ".?!" else f"{part}." for part in parts if part)


def distinct(values: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, values)))
