"""Whether a service's record is the paper that was asked for. In doubt it is not."""

import re
from collections.abc import Sequence
from itertools import combinations

from rapidfuzz import fuzz

from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.services.service import Found
from conceptatlas.store.documents import Document

# A title this long needs only its year beside it. A shorter one needs its first author.
_LONG_TITLE = 40
_LONGEST_SENT = 400


def agrees(paper: Document, record: Found, is_work: bool = False) -> bool:
    """For a record found by an id, which may be mistyped, or be that of the book around a chapter."""
    found = record.document
    # One of the titles may be garbled: the service's from the Anthology's PDF, or a work's from a reference.
    if is_work or record.anthology_id == paper.id:
        return not identity.clearly_differ(paper, found)
    if not (paper.title and found.title):
        return not identity.authors_differ(paper, found)
    ours, theirs = (identity.text_key(each.title) for each in (paper, found))
    if fuzz.ratio(ours, theirs) >= 80:
        return True
    # Sources often drop a subtitle.
    is_shortened = ours == _main_title(found) or theirs == _main_title(paper)
    return is_shortened and not identity.authors_differ(paper, found)


def can_be_sure_of(paper: Document) -> bool:
    """Whether any answer to its title could be trusted. If not, the title is not sent."""
    if identity.is_generic(paper.title) or len(paper.title) > _LONGEST_SENT:
        return False
    return bool(paper.authors) or (bool(paper.year) and len(identity.text_key(paper.title)) >= _LONG_TITLE)


def sure_match(paper: Document, candidates: Sequence[Found], *, years_off: int = 0) -> Found | None:
    """The one candidate with the paper's very title, whose first author, year and ids say nothing else."""
    for gap in range(years_off + 1):
        if same := [found for found in candidates if _is_same(paper, found, gap)]:
            pairs = combinations((found.document for found in same), 2)
            if any(identity.dois_differ(*pair) or identity.years_differ(*pair) for pair in pairs):
                return None
            return max(same, key=lambda found: found.document.citation_count or 0)
    return None


def _is_same(paper: Document, found: Found, years_off: int) -> bool:
    other = found.document
    if not identity.same_titles(paper, other) or identity.authors_differ(paper, other):
        return False
    ours = identity.anthology_id(paper)
    if identity.dois_differ(paper, other) or (ours and found.anthology_id not in ("", ours)):
        return False
    has_authors = bool(paper.authors and other.authors)
    if paper.year and other.year:
        is_long = len(identity.text_key(paper.title)) >= _LONG_TITLE
        return abs(paper.year - other.year) <= years_off and (has_authors or is_long)
    return has_authors and identity.is_telling(paper.title)


def _main_title(paper: Document) -> str:
    return identity.text_key(re.split(r"[:?.] | [-–—] ", paper.title)[0])
