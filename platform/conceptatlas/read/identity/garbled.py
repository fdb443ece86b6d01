"""Copies of a paper whose title was misspelt, cut short or quoted from memory."""

import re
from collections.abc import Hashable
from difflib import SequenceMatcher
from enum import IntEnum

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Prefix

from conceptatlas.read.identity import same_paper as identity
from conceptatlas.store.documents import Document

_SMALL = {"a", "an", "the", "of", "for", "in", "on", "to", "with", "from", "and", "by", "using", "via"}
# One of these words more, or a number or a letter ("Part II", "hepatitis B"), makes it another paper's title.
_MARKS = (identity.SECTION_WORDS - _SMALL) | {
    *("part", "not", "non", "revisited", "retraction", "supplementary", "ii", "iii", "iv", "vi", "vii"),
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"),
}
_EDGE = 10
_SAME_BODY = 97
_BREAK = re.compile(r"[:.?,] | [-–—] ")


class Likeness(IntEnum):
    NONE = 0
    REWORDED = 1  # two words in three are kept
    CUT = 2  # and one is the start or the end of the other
    SUBTITLE = 3  # and the cut is at a colon or a full stop
    MISSPELT = 4  # only slips, endings and small words differ


def content_words(text: str) -> list[str]:
    return [word for word in identity.words(text[:400]) if word not in _SMALL]


def garbled_keys(document: Document) -> list[Hashable]:
    """A garbled copy keeps one end of the title beside the first author, or the abstract's opening."""
    keys: list[Hashable] = []
    if document.title and document.authors:
        key = identity.text_key(identity.title_forms(document.title)[0])
        name = identity.first_surname(document)[:3]
        keys += [(name, key[:_EDGE]), (name, key[-_EDGE:])]
    if document.title and len(document.abstract) > 100:
        keys.append(identity.text_key(document.abstract[:100])[:60])
    return keys


def _is_slip(one: str, other: str) -> bool:
    if one == other or not (one + other).isalpha():
        return one == other
    longest = max(len(one), len(other))
    has_another_ending = Prefix.similarity(one, other) >= max(4, longest - 3)
    # In a short word, only a dropped letter is a slip: "text" is no "test".
    may_slip = longest >= 5 or (
        len(one) != len(other) and one[:1] == other[:1] and _MARKS.isdisjoint((one, other))
    )
    return has_another_ending or (may_slip and longest >= 3 and OSA.distance(one, other) <= 1)


def _are_slips(one: list[str], other: list[str]) -> bool:
    return _is_slip("".join(one), "".join(other)) or (
        len(one) == len(other) and all(map(_is_slip, one, other))
    )


def _main_title(paper: Document) -> str:
    return identity.title_forms(paper.title)[0][:400]


def _titles_overlap(one: Document, other: Document) -> bool:
    ours, theirs = identity.text_key(_main_title(one)), identity.text_key(_main_title(other))
    return bool(fuzz.partial_ratio(ours, theirs, score_cutoff=75))


def may_be_garbled(one: Document, other: Document) -> bool:
    """What any match by a garbled key needs, of a record or a reference. It reads only titles and years."""
    is_near = not (one.year and other.year) or abs(one.year - other.year) <= identity.YEARS_EARLY
    return is_near and _titles_overlap(one, other)


def may_be_garbled_copies(one: Document, other: Document) -> bool:
    """The part of `same_though_garbled` that is quick, and the same both ways round."""
    if identity.contradict(one, other):
        return False
    could_be = _standing(one) != _standing(other) or identity.bodies_agree(one, other, _SAME_BODY)
    return could_be and _titles_overlap(one, other)


def likeness(one: Document, other: Document) -> Likeness:
    if not _titles_overlap(one, other):
        return Likeness.NONE
    titles = [_main_title(one), _main_title(other)]
    # Citations often drop the year from a title, as in "The 2015 shared task".
    year = str(one.year or other.year) if not identity.years_differ(one, other) else ""

    def words_of(text: str) -> list[str]:
        return [word for word in content_words(text) if word != year]

    titles.sort(key=lambda title: len(words_of(title)))
    short, long = map(words_of, titles)
    changes = [
        (short[start:end], long[begin:stop])
        for _, start, end, begin, stop in SequenceMatcher(None, short, long, autojunk=False).get_opcodes()
        if not _are_slips(short[start:end], long[begin:stop])
    ]
    changed = [word for change in changes for side in change for word in side]
    if not short or not _MARKS.isdisjoint(changed):
        return Likeness.NONE
    # A slip in a small word makes it look like a word more.
    spelt = [" ".join(identity.words(title)) for title in titles]
    if not changes or (
        len(changed) == 1
        and changed[0].isalpha()
        and OSA.distance(*spelt) == 1
        and len(spelt[0]) != len(spelt[1])
    ):
        return Likeness.MISSPELT
    is_telling = identity.is_telling("".join(short))
    parts = (
        part
        for mark in _BREAK.finditer(titles[1])
        for part in (titles[1][: mark.start()], titles[1][mark.end() :])
    )
    has_number = any(word.isdigit() or len(word) == 1 for word in changed)
    if (
        is_telling
        and (len(changed) > 2 or not has_number)
        and any(_are_slips(short, words_of(each)) for each in parts)
    ):
        return Likeness.SUBTITLE
    kept = len(long) - sum(len(theirs) for _, theirs in changes)
    if has_number or kept < max(4, 2 * len(long) / 3):
        return Likeness.NONE
    is_one_end = any(_are_slips(short, end) for end in (long[: len(short)], long[-len(short) :]))
    return Likeness.CUT if is_one_end and is_telling else Likeness.REWORDED


def _names_venue_of(copy: Document, record: Document) -> bool:
    ours = set(content_words(f"{copy.venue} {copy.booktitle}"))
    series = (set(content_words(name)) for name in (record.venue, *record.other_venues))
    if any(words and words <= ours for words in series):
        return True
    named = {word for word in ours if word.isalpha()} - {"proc", "proceedings", "conference", "workshop"}
    return bool(named) and len(named & set(content_words(record.booktitle))) >= 0.8 * len(named)


def same_though_garbled(one: Document, other: Document) -> bool:
    """One author often gives two papers nearly one title. So only what has no address of its own is a copy."""
    if not may_be_garbled_copies(one, other) or identity.authors_differ(one, other):
        return False
    if identity.bodies_agree(one, other, _SAME_BODY):
        return likeness(one, other) >= Likeness.CUT
    copy, record = sorted((one, other), key=_standing)
    is_guess = identity.is_bare_file(copy)
    if not (copy.authors and record.authors) or (not is_guess and identity.bodies_differ(copy, record)):
        return False
    match likeness(copy, record):
        case Likeness.MISSPELT:
            return not identity.is_generic(copy.title)
        case Likeness.CUT | Likeness.SUBTITLE:
            return not copy.venue or _names_venue_of(copy, record)
        case Likeness.REWORDED:
            # The Anthology holds its venues whole, so a paper said to be from there is in it.
            return bool(identity.anthology_id(record)) and _names_venue_of(copy, record)
    return False


def _standing(document: Document) -> tuple[bool, bool]:
    return not identity.is_bare_file(document), bool(document.doi or document.url)
