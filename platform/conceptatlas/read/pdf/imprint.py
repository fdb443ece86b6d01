"""A paper's year and DOI, from the small print of its first page, its cover sheet and the file's metadata."""

import re

from conceptatlas.read import fields

_YEAR = r"((?:19|20)\d\d)"
# The surest first. A date of download, or of a work that the page cites, has none of these forms.
_DATED = (
    re.compile(rf"\d ?\({_YEAR}\),? \d|\({_YEAR}\),? \d+[:(,]|\b{_YEAR}[,;] ?\d+ ?[:(]|\bVolume {_YEAR}\b"),
    re.compile(
        rf"(?:©|[Cc]opyright|Proceedings|Proc\.|[Pp]ublished|[Vv]ol\b|pages \d|arXiv:).{{0,150}}?\b{_YEAR}\b(?![.–-]\d)"
    ),
    re.compile(
        rf"\b{_YEAR}, pp\. ?\d|(?:Dated:|Accepted:?|Preprint submitted to|Draft version) "
        rf"[^\d]{{0,60}}(?:\d\d?,? )?(?:\w+ )?{_YEAR}\b"
    ),
)
_VISIT = re.compile(r"(?i)\b(?:download(?:ed)?|accessed|retrieved|uploaded|submitted on|deposited)\b.*")
# Not that of a data set, or of the repository's copy.
_DOI = re.compile(r"(?i)doi(?:\.org/|:? ?)(10\.(?!5281|6084|5061|17605|17632|13140)\S+)")
_OWN_CITATION = re.compile(r"(?i)doi: ?(10\.\S+)\s+Cite this article")


def find_year(small_print: list[str], cover: list[str], title: str, subject: str) -> int | None:
    imprint, notice = (" ".join(_VISIT.sub("", line) for line in lines) for lines in (small_print, cover))
    for pattern in _DATED:
        if dated := pattern.search(imprint):
            return int(dated[dated.lastindex or 0])
    # A cover sheet cites the paper: the year stands just before its title, or somewhere after.
    ends = [re.escape(" ".join(part)) for part in (title.split()[:3], title.split()[-2:])]
    cited = re.search(rf"(?i)\b{_YEAR}\W{{1,5}}{ends[0]}", notice) or re.search(rf"\({_YEAR}\)", notice)
    cited = cited or re.search(rf"(?i){ends[1]}.{{0,250}}?(?<![\d./-]){_YEAR}\b(?![/-]|\.\d)", notice)
    cited = cited or re.search(rf"\b{_YEAR}(?:$|[ ,;]+\d+[:(]|\. doi)", subject)
    return int(cited[1]) if cited else None


def find_doi(small_print: list[str], cover: list[str], last_page: list[str], stated: str) -> str:
    found = _DOI.search(" ".join([*small_print, *cover])) or _OWN_CITATION.search(" ".join(last_page))
    return fields.parse_doi(stated) or (fields.parse_doi(found[1]) if found else "")
