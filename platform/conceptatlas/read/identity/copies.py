"""The evidence by which two records are one paper, from the strongest to the weakest."""

import re

from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.finder import Finder
from conceptatlas.read.identity.garbled import Likeness, garbled_keys, likeness, same_though_garbled
from conceptatlas.store.documents import Document

# No other paper has such an id, whereas anyone may call one "7" or "wang2021".
_WORLDWIDE_ID = re.compile(rf"{identity.ANTHOLOGY_ID.pattern}|W\d{{6,}}|WOS:\w+|2-s2\.0-\d+|[0-9a-f]{{40}}")


def find_copies(finder: Finder, *, revisions: bool = False) -> list[list[int]]:
    """With `revisions`, a record under a paper's id may also be that paper after the user has changed it."""
    finder.join(identity.ids_of, lambda a, b: a.id == b.id and _is_copy(a, b), _is_copy, lessons=True)
    finder.join(lambda paper: [paper.doi.lower()], identity.same_by_doi)
    finder.join(identity.title_keys, identity.same_by_title, apart=identity.contradict)
    if revisions:
        finder.join(identity.ids_of, _is_revision, lessons=True)
    finder.join(garbled_keys, same_though_garbled, apart=identity.contradict)
    return finder.groups()


def same_under_one_id(one: Document, other: Document) -> bool:
    return _is_copy(one, other) or _is_revision(one, other)


def _books_differ(one: Document, other: Document) -> bool:
    if one.book and other.book:
        return one.book != other.book
    is_lesson_and_paper = (one.role == "lesson") != (other.role == "lesson")
    return is_lesson_and_paper and bool(one.title and other.title) and not identity.bodies_agree(one, other)


def _is_copy(one: Document, other: Document) -> bool:
    """Of two records that share an id."""
    if _books_differ(one, other):
        return False
    shared = set(identity.ids_of(one)).intersection(identity.ids_of(other))
    if any(map(_WORLDWIDE_ID.fullmatch, shared)) or identity.same_by_doi(one, other):
        return not identity.clearly_differ(one, other)
    if identity.authors_differ(one, other) or identity.dois_differ(one, other):
        return False
    if not (one.title and other.title):
        return bool(one.title or other.title) or not identity.bodies_differ(one, other)
    if not identity.same_titles(one, other):
        is_slip = likeness(one, other) == Likeness.MISSPELT and not identity.bodies_differ(one, other)
        return is_slip or same_though_garbled(one, other)
    if identity.is_generic(one.title):
        same_place = identity.text_key(one.venue) == identity.text_key(other.venue)
        return same_place and not (identity.years_differ(one, other) or identity.bodies_differ(one, other))
    return bool(one.authors and other.authors) or not identity.bodies_differ(one, other)


def _is_revision(old: Document, new: Document) -> bool:
    """The title, the authors or the text has changed, and the rest still says that it is one paper."""
    if _books_differ(old, new) or identity.dois_differ(old, new):
        return False
    if not identity.same_titles(old, new):
        same_numbers = identity.NUMERAL.findall(old.title) == identity.NUMERAL.findall(new.title)
        return same_numbers and identity.bodies_agree(old, new, 100) and not identity.authors_differ(old, new)
    if identity.authors_differ(old, new) or (identity.is_generic(old.title) and not old.book):
        return identity.bodies_agree(old, new)
    return True
