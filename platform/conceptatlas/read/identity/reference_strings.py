"""What a reference says of the work that it names, in any of the usual styles."""

import re
from dataclasses import dataclass
from typing import Any

from conceptatlas.read.fields import distinct, parse_doi
from conceptatlas.read.identity import same_paper as identity
from conceptatlas.store.documents import Document

Parts = dict[str, Any]

_LONGEST_REFERENCE = 3000
_LONGEST_TITLE = 400
# Of one that stands alone. "Op. cit." is shorter.
_SHORTEST_TITLE = 10
_ADDRESS = re.compile(
    r"(?:aclanthology\.org|aclweb\.org/anthology(?:/\w/\w{3})?|openalex\.org|pubmed\.ncbi\.nlm\.nih\.gov"
    r"|semanticscholar\.org/paper(?:/[\w%-]+(?=/[0-9a-f]{40}))?)/([\w.-]+?)(?:\.pdf)?(?:/|\.?(?:\s|$))"
    r"|\bPMID:? ?(\d+)"
)
_ARXIV = re.compile(r"(?i)(?:arxiv(?:\.org/(?:abs|pdf)/|[:.]? ?)|\babs/)(\d{4}\.\d{4,5}|[a-z-]+/\d{7})")
_URL = re.compile(r"https?://[^\s<>\"]+[^\s<>\".,;)]")
_LINKS = re.compile(r"(?i)[\[(<]?(?:\b(?:doi|url|pmid)\b:? ?\[?)?(?:https?://|\b10\.\d{4,9}/)\S*")
# A line end in a PDF leaves a space in a DOI.
_BROKEN_DOI = re.compile(r"(\b10\.(?:\d{4,9}/\S*)?) ((?!http|PM|10\.)(?=\S*\d)\S{1,80})$")
_NUMBER = re.compile(
    r"(?:\[[\w+ ]{1,12}\]|\(?\d{1,3}[.)](?= |[A-Z])|\d{1,3}(?= [A-Z]\w+,? [A-Z]+\b[.,])|[-*•] ) ?"
)
_YEAR = r"(?:1[5-9]|20)\d\d"
# Not a page, nor part of an arXiv number.
_ANY_YEAR = re.compile(rf"(?<![\d:/–—-])(?<!pp\. )(?<!\d\.)({_YEAR})(?![\d–—/]|[-.]\d)")
_BRACKETED_YEAR = re.compile(rf"\((?:[A-Z]\w{{2,8}}\.? )?({_YEAR})[a-z]?(?:[,/][^()]{{1,24}})?\)")
_LEADING_YEAR = re.compile(
    rf"[.,:;]? ?(?:\([Ee]ds?\.?\)|eds?\.|editors?\b)?[.,:]? ?"
    rf"(?:\(({_YEAR})[a-z]?(?:[,/][^()]{{1,24}})?\)|({_YEAR})[a-z]?(?=[.,:] )|\(?(?:n\.d\.|in press)\)?)?[.,:;]? ?"
)
# As `enrich` writes a service's record, which leaves nothing to guess.
_FROM_A_SERVICE = re.compile(
    r"(?P<authors>[^“]*?) ?\((?:(?P<year>\d{4})|n\.d\.)\)\. “(?P<title>.*)”\. "
    r"(?P<links>(?:https://\S+ )*https://(?:openalex|www\.semanticscholar)\.org/\S+)"
)
# Web of Science gives no title: "Otis DL, 1978, WILDLIFE MONOGR, V62, P1".
_WEB_OF_SCIENCE = re.compile(
    rf"(?:([^,]{{2,80}}(?:, [A-Z. -]{{1,9}})?), )?({_YEAR}), ((?:[^,]|, (?!V\w*\d|P\w*\d|DOI|p\w?\d)){{2,150}}?)"
    r"(?:, V([^,]{1,12}?))?(?:, [Pp]([^,]{1,12}?))?(?:, DOI .*|, ARTN .*)?\.?"
)
# Nor do physicists: "Phys. Rev. B 47, 777 (1935)".
_JOURNAL_ALONE = re.compile(
    rf"((?:[A-Z]\w*\.? ){{0,5}}[A-Z]\w*\.?) (\d+), ([A-Z]?\d+)(?:[-–]\d+)? \({_YEAR}\)\.?"
)
_PAGE = re.compile(r"(?:\bpp?\. ?|\bpages |\d\)? ?[:,] ?)(\d+) ?[-–—]")

_UPPER = "A-ZÀ-ÖØ-ÞĀ-ſΑ-ΩА-Я"
_PARTICLE = r"(?:(?:v[ao]n|de[lnr]?|d[aiou]|dos|della|l[ae]|te[nr]|el|al|bin|op|zu) ){0,3}"
_WORD = rf"(?:d['’]|[ae]l-)?[{_UPPER}][\w'’`´¨-]++"
_FAMILY = rf"{_PARTICLE}{_WORD}(?: {_PARTICLE}{_WORD}){{0,2}}"
_DOTTED = rf"(?:[{_UPPER}](?:\.?-\w)?\.[ -]?){{0,4}}[{_UPPER}](?:\.?-\w)?\."
_JUNIOR = r"(?:,? (?:Jr\.?|Sr\.?|II+|2nd|3rd)(?!\w))?"
_GIVEN = rf"(?:{_WORD}|[{_UPPER}](?:\.-\w)?\.?)"
_SPELT_OUT = rf"(?!(?:The|An|On) ){_GIVEN}(?:(?: |(?<=\.)|-)(?:{_GIVEN}|[a-z]+-\w+)){{0,3}} {_PARTICLE}{_WORD}{_JUNIOR}"
_ENDS = r"(?=[,;:.]| \(| and | & | et al| \d{4}| [“\"]|$)"
# How a style writes its first author, and the others.
_NAME_STYLES = [
    (re.compile(first), re.compile(others or first))
    for first, others in (
        (rf"(?P<family>{_FAMILY}){_JUNIOR}, (?P<given>{_DOTTED}(?: {_PARTICLE[:-5]}(?=[,(]))?){_JUNIOR}", ""),
        (rf"(?P<family>{_FAMILY}) (?P<given>{_DOTTED}(?! {_WORD}(?:,| and | \(|\. \d| et al))){_JUNIOR}", ""),
        (rf"(?P<family>{_FAMILY}?) (?P<given>[{_UPPER}](?:-?[{_UPPER}]){{0,3}}){_JUNIOR}{_ENDS}", ""),
        (rf"(?P<given>{_DOTTED}) ?(?P<family>{_FAMILY}){_JUNIOR}{_ENDS}", ""),
        (rf"(?P<family>{_SPELT_OUT}){_ENDS}", ""),
        (
            rf"(?P<family>{_FAMILY}), (?P<given>{_WORD}(?: {_GIVEN}){{0,2}})(?:{_ENDS}|(?<=\.))",
            rf"(?P<family>{_FAMILY}, {_WORD}(?: {_GIVEN})?(?=[;,] |\. | \()(?<!, and)|{_SPELT_OUT}){_ENDS}",
        ),
    )
]
_STYLES_WITH_INITIALS = 4
_BETWEEN_NAMES = re.compile(r"[,;]? (?:and|&) |[,;] (?:(?:\.\.\.|…|\. \. \.),? ?(?:& )?)?")
_AND_OTHERS = re.compile(r"[,;]? (?:et\.? al\b\.?|and others)")
_BEFORE_YEAR_OR_QUOTE = re.compile(
    rf"[^\d“\"]{{2,1500}}?(?=[.,]? \({_YEAR}[a-z]?[,)]|[.,] {_YEAR}[a-z]?\. \S|[.,:] [“\"])"
)
_CLOSES_NAMES = re.compile(rf"\. |[.,]? \(?{_YEAR}|[,:] [“\"]")
_QUOTED = re.compile(
    r"“(.{3,}?[,.?!])”(?= |$)|[“„](.{3,}?)”(?!\w)|\"(.{3,}?[,.?!])\"(?= |$)|\"(.{3,}?)\"(?!\w)"
    r"|[‘'](.{3,}?)[’'](?=[,.]| [Ii]n\b|(?<=[,.?].))|``(.{3,}?)''"
)
_SENTENCE_END = re.compile(
    r"(?<!\bvs)(?<!\b[A-Z])(?<!\be\.g)(?<!\bi\.e)(?<!\bSt)(?<!\bspp)(?<!\bvol)(?<!II)(?<!IV)"
    r"\.(?: (?!(?:[IVX]+|\d)[.:] |Part )|$)|(?<=[A-Z])(?<!\. [IVX])(?<!\. I[IV])\. (?=In\b|[A-Z]\w+[,.:] )"
    r"|(?<=[?!])\.? (?=In:? [A-Z\d]|arXiv|[A-Z][^.?]{2,90}?[,.;]? \(?\d)"
)
_VENUE = re.compile(
    rf"(?:{_YEAR} )?(?:[A-Z\d][\w/-]* ){{0,4}}(?:Proc|Conference|Journal|Symposium|Workshop|Transactions)"
)
_AFTER_TITLE = re.compile(
    rf",? ?\({_YEAR}[a-z]?\)|, (?:[Ii]n:? (?=[A-Z])|pp?\. |[Vv]ol\. (?!\d: )|{_YEAR}\W*$|, )"
    r"| \((?:\d\w\w [Ee]d|pp\.|[Vv]ol\.)| \[[A-Z]{1,2}\]|[,.]? arXiv"
)


@dataclass(frozen=True, slots=True)
class Reference(Document):
    """`pages` is the first page. With no title, `venue` is the journal or the book, abbreviated."""

    volume: str = ""
    # The reference itself, where it has no title by which a reader could find the work.
    wording: str = ""


def ids_in(text: str) -> list[str]:
    """The ids that its addresses hold. An arXiv number is given as its DOI."""
    ids = [address or pubmed for address, pubmed in _ADDRESS.findall(text)]
    return ids + [f"10.48550/arxiv.{number}" for number in _ARXIV.findall(text)]


def parse_reference(text: str) -> Reference | None:
    """None if it names nothing, as with "Ibid."."""
    text = " ".join(text[:_LONGEST_REFERENCE].split())
    if exact := _FROM_A_SERVICE.fullmatch(text):
        text = exact["links"]
    elif "10." in text:
        text = _BROKEN_DOI.sub(r"\1\2", text)
    ids, address = ids_in(text), _URL.search(text)
    doi = parse_doi(text) or next((name for name in ids if identity.is_preprint(name)), "")
    parts: Parts
    if exact:
        year = int(exact["year"]) if exact["year"] else None
        parts = {"title": exact["title"], "year": year, "authors": distinct(exact["authors"].split("; "))}
    elif " " not in text and text.isascii():
        ids, parts = ids or ([] if doi or text.endswith(".") else [text]), {}
    else:
        parts = _short_form(text) or _described(_LINKS.sub("", text).strip())
    if identity.is_generic(str(parts.get("title", ""))) and not parts.get("venue"):
        parts = {}
    if not (parts or doi or any(map(identity.text_key, ids))):
        return None
    return Reference("", **parts, doi=doi, url=address[0] if address else "", other_ids=distinct(ids))


def _short_form(text: str) -> Parts:
    if text.startswith("[") and len(cells := text.split("]|")) > 2:
        return _dimensions(cells)
    found = _WEB_OF_SCIENCE.fullmatch(text)
    # Other styles begin alike, and go on with a title.
    if not found or not (
        found[4] or re.match(r"\w", found[5] or "") or found[3].isupper() or ", DOI " in text
    ):
        return {}
    author = re.sub(r"[\[\]*,]|Anonymous|(?<=[a-z]) [^\x00-\u024f]+", "", found[1] or "")
    return {
        "authors": _names(author)[0] or distinct([author]),
        "year": int(found[2]),
        "venue": found[3],
        "volume": found[4] or "",
        "pages": found[5] or "",
        "wording": re.sub(r", DOI .*|\.$", "", text),
    }


def _dimensions(cells: list[str]) -> Parts:
    """Authors, their ids, and then "journal|year|volume|issue|pages|DOI|..."."""
    venue, year, volume, _, pages, *_ = [*cells[2].split("|"), "", "", "", ""]
    authors = distinct(_given_first(name.strip("[ ")) for name in cells[0].split(";"))
    wording = ", ".join(filter(None, (*authors[:1], year, venue, volume, pages)))
    place = {"venue": venue, "volume": volume, "pages": pages.partition("-")[0], "wording": wording}
    return {"authors": authors, "year": int(year) if re.fullmatch(_YEAR, year) else None, **place}


def _described(text: str) -> Parts:
    if number := _NUMBER.match(text):
        text = text[number.end() :]
    text = text.replace("*", "")
    authors, end = _authors(text)
    dated = _LEADING_YEAR.match(text, end)
    assert dated  # Each of its parts may be absent.
    rest = text[dated.end() :]
    years = _BRACKETED_YEAR.findall(rest) or _ANY_YEAR.findall(rest)
    year = dated[1] or dated[2] or (years[-1] if years else None)
    if not year and (len(authors) < 2 or not rest) and not re.search(r"\b[A-Z]\.|et al", text[:end]):
        return {"title": text[:_LONGEST_TITLE].rstrip(".")} if len(text.encode()) >= _SHORTEST_TITLE else {}
    parts: Parts = {"authors": authors, "year": int(year) if year else None}
    if journal := _JOURNAL_ALONE.fullmatch(rest):
        return parts | {"venue": journal[1], "volume": journal[2], "pages": journal[3], "wording": text}
    if not rest and not re.search(r"\b[A-Z]\b|et al", text[:end]):
        return parts | {
            "authors": (),
            "title": text[:end],
        }  # Scopus gives some books only a title and a year.
    page = _PAGE.search(rest)
    by_commas = not (dated[1] or dated[2]) and dated[0].startswith(",")
    return parts | {"title": _title(rest, by_commas)[:_LONGEST_TITLE], "pages": page[1] if page else ""}


def _authors(text: str) -> tuple[tuple[str, ...], int]:
    """The names, and where they end."""
    names, end = _names(text)
    before = _BEFORE_YEAR_OR_QUOTE.match(text)
    if not before or before.end() <= end + 1 or len(text) - before.end() < 20:
        return names, end
    # An organisation or an odd name may stand before the year, but so may a title.
    unread, after = text[end : before.end()], text[before.end() :]
    is_prose = re.search(r"(?<![\w'’-])[a-z]{4,}", unread) and names
    if is_prose or ". " in re.sub(r"\b\w\.", "", unread) or (names and re.match(r",? \(\w+\) ", after)):
        return names, end
    others = re.split(r"[,;]? (?:and|&) |[,;] ", _AND_OTHERS.sub("", unread))
    if not names:
        return (_given_first(_AND_OTHERS.sub("", unread)),), before.end()
    return distinct([*names, *(name.strip(" .,") for name in others[1:])]), before.end()


def _names(text: str) -> tuple[tuple[str, ...], int]:
    """By the style that reads furthest. Names that are spelt out look like a title, so they must end clearly."""
    best: tuple[tuple[str, ...], int] = ((), 0)
    for style, (first, others) in enumerate(_NAME_STYLES):
        names, end, found, is_closed = [], 0, first.match(text), False
        while found:
            given = found.groupdict().get("given") or ""
            if given.isupper() and "." not in given:
                given = " ".join(f"{letter}." for letter in given if letter != "-")
            family = found["family"].title() if found["family"].isupper() else found["family"]
            names.append(f"{given} {_given_first(family)}".strip())
            end, is_closed = found.end(), text.endswith((" and ", " & "), 0, found.start())
            between = None if is_closed else _BETWEEN_NAMES.match(text, end)
            found = others.match(text, between.end()) if between else None
        if names and (rest := _AND_OTHERS.match(text, end)):
            end, is_closed = rest.end(), True
        ends_clearly = _CLOSES_NAMES.match(text, end) or (is_closed and text[end : end + 1] in ",:")
        if end > best[1] and (
            style < _STYLES_WITH_INITIALS or not best[0] or ends_clearly or text[end - 1] == "."
        ):
            best = tuple(names), end
    return best


def _given_first(name: str) -> str:
    family, _, given = name.partition(", ")
    return name if given.startswith(("Jr", "Sr", "II")) else f"{given} {family}".strip()


def _title(text: str, by_commas: bool) -> str:
    """What comes before the venue."""
    if (quoted := _QUOTED.match(text)) and not re.match(r":| [a-z]{3}", text[quoted.end() :]):
        return next(filter(None, quoted.groups())).strip(" .,")
    if dated := _BRACKETED_YEAR.match(text):
        text = text[dated.end() :].strip()
    if after := _AFTER_TITLE.search(text, 3):
        is_followed = len(text) - after.end() > 3 and after[0].endswith(")")
        text, tail = text[: after.start()], text[after.start() :]
        by_commas = by_commas and not is_followed and not tail.startswith((", ,", ", in", ", In"))
    if by_commas and ", " in text:
        # As in Scopus: "Title, Journal, 15, 3".
        parts = text.split(", ")
        while len(parts) > 1 and re.fullmatch(r"(?:[A-Za-z]{1,5}\.? ?)?\d[\d\W]*\w?", parts[-1]):
            parts.pop()
        venues = [place for place, part in enumerate(parts) if place and not part[:1].islower()]
        venues = [place for place in venues if _VENUE.match(parts[place])][:1] or venues
        text = ", ".join(parts[: venues[-1]] if venues else parts)
    end = _SENTENCE_END.search(text, 3)
    return (text[: end.start()] if end else text).strip(" .,;:_")
