"""Finding the acronyms that a text defines, as in "neural machine translation (NMT)"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from conceptatlas_ml.phrases.naming import is_acronym
from conceptatlas_ml.phrases.tags import FUNCTION_WORDS

_LONGEST = 9
_PART = re.compile(r"[^\W_]+")
_DIGIT_SOUNDS = {"2": "to", "4": "for"}


class Definition(NamedTuple):
    """Positions of words: the acronym, and the span of its long form."""

    short: int
    first: int
    end: int


def definition_at(words: Sequence[str], bracket: int) -> Definition | None:
    """The definition whose opening bracket is `words[bracket]`, if there is one. `words` is one sentence."""
    inside = words[bracket + 1 : bracket + _LONGEST + 2]
    if len(inside) >= 2 and inside[1] in ");," and is_acronym(inside[0]):
        for first in range(bracket - 1, max(-1, bracket - _LONGEST - 1), -1):
            if not words[first][-1].isalnum():
                break
            if length := _spelled_by(inside[0], words[first:bracket]):
                return Definition(bracket + 1, first, first + length)
    elif bracket > 0 and ")" in inside and is_acronym(words[bracket - 1]):
        long_form = inside[: inside.index(")")]
        if all(word[-1].isalnum() for word in long_form) and (
            length := _spelled_by(words[bracket - 1], long_form)
        ):
            return Definition(bracket - 1, bracket + 1, bracket + 1 + length)
    return None


def _spelled_by(acronym: str, words: Sequence[str]) -> int:
    """How many of the words, from the first, spell the acronym; 0 if they do not. One word may be left over."""
    letters = "".join(_PART.findall(acronym.removesuffix("s").lower()))
    if not words or words[0].lower() in FUNCTION_WORDS or words[0][0].lower() != letters[0]:
        return 0
    for length in (len(words), len(words) - 1):
        parts = [part for word in words[:length] for part in _PART.findall(word.lower())]
        is_longer = sum(map(len, parts)) >= len(letters) + 4 and letters not in parts
        if is_longer and words[length - 1].lower() not in FUNCTION_WORDS and _matches(letters, parts):
            return length
    return 0


def _matches(letters: str, parts: list[str]) -> bool:
    """Each part gives its initial and perhaps later letters; function words and one inner part may give none."""
    states = {(0, False)}
    for index, part in enumerate(parts):
        following = set()
        for used, has_skipped in states:
            if part in FUNCTION_WORDS or len(part) == 1:
                following.add((used, has_skipped))
            elif not has_skipped and 0 < index < len(parts) - 1:
                following.add((used, True))
            following.update(
                (used + taken, has_skipped) for taken in range(1, _takes(letters[used:], part) + 1)
            )
        states = following
    return any(used == len(letters) for used, _ in states)


def _takes(letters: str, part: str) -> int:
    """The most leading letters that a part can give."""
    if _DIGIT_SOUNDS.get(letters[:1]) == part:
        return 1
    if letters[:1] != part[0]:
        return 0
    remaining = iter(part)
    return next((count for count, letter in enumerate(letters) if letter not in remaining), len(letters))
