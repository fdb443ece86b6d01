"""Which references name one work, and what they say of it together."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.finder import Finder
from conceptatlas.read.identity.garbled import Likeness, content_words, garbled_keys, likeness
from conceptatlas.read.identity.keys import author_and_year, first_page, identifiers, is_untitled, volume_of
from conceptatlas.read.identity.reference_strings import Reference
from conceptatlas.store.documents import Document

Value = TypeVar("Value")

_ADDRESSES = {
    r"W\d+": "https://openalex.org/{}",
    identity.ANTHOLOGY_ID.pattern: "https://aclanthology.org/{}/",
}
# Well under what Neo4j can index.
_LONGEST_ID = 200


def same_works(
    held: Sequence[Document], references: Sequence[Reference], uses: Sequence[int]
) -> Iterator[tuple[int | None, list[int]]]:
    """The places of each work's references, and that of the held document which it is, if any."""

    # The fullest first, so that a reference which could be either of two works finds both before it.
    def rank(place: int) -> tuple[object, ...]:
        each = references[place]
        return not each.pages, not each.authors, not each.doi, -uses[place]

    order = (
        sorted(range(len(held)), key=lambda place: held[place].id),
        sorted(range(len(references)), key=rank),
    )
    finder = Finder(
        [*(held[place] for place in order[0]), *(references[place] for place in order[1])], len(held)
    )
    finder.join(identifiers, lambda one, other: True, lessons=True)
    by_title = (_within(years, _same_title) for years in (0, identity.YEARS_EARLY))
    finder.join(identity.title_keys, *by_title, _is_another_edition, apart=identity.dois_differ)
    finder.join(garbled_keys, _within(1, _alike_title), apart=_places_differ)
    by_bare_title = _within(identity.YEARS_EARLY, _is_bare_title)
    finder.join(identity.title_keys, by_bare_title, apart=identity.dois_differ, sure=True)
    if any(map(is_untitled, references)):
        finder.join(author_and_year, _same_place, apart=_places_differ, sure=True)
    for group in finder.groups():
        document = order[0][group[0]] if group[0] < len(held) else None
        yield document, [order[1][index - len(held)] for index in group if index >= len(held)]


def _within(years: int, test: Callable[[Document, Document], bool]) -> Callable[[Document, Document], bool]:
    """A preprint is often cited a year or two before the paper appears. A short title allows one year."""

    def is_near(one: Document, other: Document) -> bool:
        gap = abs(one.year - other.year) if one.year and other.year else min(years, 1)
        return gap <= (years if identity.is_telling(one.title) else min(years, 1)) and test(one, other)

    return is_near


def _same_title(one: Document, other: Document) -> bool:
    return bool(one.authors and other.authors) and not identity.authors_differ(one, other)


def _is_another_edition(one: Document, other: Document) -> bool:
    are_cited = isinstance(one, Reference) and isinstance(other, Reference)
    return (
        are_cited
        and identity.is_telling(one.title)
        and _same_title(one, other)
        and not _pages_differ(one, other)
    )


def _alike_title(one: Document, other: Document) -> bool:
    least = Likeness.MISSPELT if identity.years_differ(one, other) else Likeness.SUBTITLE
    return _same_title(one, other) and likeness(one, other) >= least


def _is_bare_title(one: Document, other: Document) -> bool:
    is_title_alone = any(
        isinstance(each, Reference) and not (each.authors or each.year) for each in (one, other)
    )
    return not (one.authors and other.authors) and (is_title_alone or identity.is_telling(one.title))


def _pages_differ(one: Document, other: Document) -> bool:
    return bool(one.pages and other.pages) and first_page(one) != first_page(other)


def _places_differ(one: Document, other: Document) -> bool:
    volumes = {volume_of(one), volume_of(other)} - {""}
    is_short = not (one.title and other.title)
    return identity.dois_differ(one, other) or len(volumes) > 1 or (is_short and _pages_differ(one, other))


def may_be_same_place(one: Document, other: Document) -> bool:
    return not (one.title and other.title) and (_same_place(one, other) or _same_place(other, one))


def _same_place(one: Document, other: Document) -> bool:
    """Where one has no title: the same author and year, and the same first page, journal or book."""
    short, full = sorted((one, other), key=lambda each: bool(each.title))
    if short.title or not isinstance(short, Reference) or identity.authors_differ(one, other):
        return False
    if short.authors and short.pages == first_page(full) and short.pages not in ("", "1"):
        return True
    if short.authors and not full.title and short.volume == volume_of(full):
        # Two abbreviations of one book or series keep different words of it.
        ours, theirs = ({word[:4] for word in content_words(each.venue)} for each in (short, full))
        if len(ours & theirs) >= max(2, len(ours | theirs) / 2) and "".join(ours ^ theirs | {"a"}).isalpha():
            return True
    names = (full.venue, full.title if not short.volume else "")
    return any(_abbreviates(short.venue, name) or _abbreviates(name, short.venue) for name in names)


def _abbreviates(short: str, full: str) -> bool:
    """Whether "J WILDLIFE MANAGE" stands for "The Journal of Wildlife Management"."""
    parts, words = content_words(short), content_words(full)
    remaining = iter(words)
    in_order = all(
        any(word.startswith(part) or part.startswith(word) for word in remaining) for part in parts
    )
    # Web of Science cuts a name off at 20 characters.
    return (
        bool(parts) and in_order and (len(parts) >= sum(len(word) > 3 for word in words) or len(short) >= 18)
    )


def work_of(uses: dict[Reference, int]) -> Document:
    """Each field as most of its references give it."""

    def commonest(field: Callable[[Reference], Value], among: Iterable[Reference] = uses) -> Value:
        votes: Counter[Value] = Counter()
        for reference in among:
            votes[field(reference)] += uses[reference]
        return max(votes, key=lambda value: (bool(value), votes[value]))

    ids = sorted({name for reference in uses for name in reference.other_ids})
    published = [each for each in uses if each.doi and not identity.is_preprint(each.doi)]
    doi = commonest(lambda each: each.doi, published or uses)
    title = commonest(lambda each: each.title) or commonest(lambda each: each.wording)
    leader = commonest(identity.first_surname)
    authors = max((each.authors for each in uses if identity.first_surname(each) == leader), key=_fullness)
    known = (
        form.format(name) for name in ids for kind, form in _ADDRESSES.items() if re.fullmatch(kind, name)
    )
    url = f"https://doi.org/{doi}" if doi else commonest(lambda each: each.url) or next(known, "")
    work = Document("", title, year=commonest(lambda each: each.year), authors=authors, doi=doi, url=url)
    name = doi.lower() or (ids[0] if ids else identity.derived_id(work))
    return replace(work, id=name if len(name) <= _LONGEST_ID else f"{name[:40]}-{identity.digest(name)}")


def _fullness(authors: Sequence[str]) -> tuple[int, int]:
    return len(authors), sum(map(len, authors))
