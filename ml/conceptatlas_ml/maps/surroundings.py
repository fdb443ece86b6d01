"""What the characters around a mention say about it."""

from collections.abc import Sequence
from enum import IntFlag
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

import numpy as np
from numpy.typing import NDArray

# Articles, prepositions and conjunctions are nearly all shorter.
_LONG_WORD = 5
_MARGIN = "\n" * 8


class Cue(IntFlag):
    # It may be a piece of a longer phrase: a long word stands right before it, or a slash beside it.
    CUT = 1
    # "The length of the sequence" goes on.
    BEFORE_OF = 2
    # An item of a list, or an apposition.
    AFTER_A_COMMA = 4
    # It opens a sentence, or a bracket follows with its acronym, a gloss or a citation.
    INTRODUCED = 8
    # An author who is cited, a phrase that ends in a variable ("time t"), or a piece of a formula.
    NO_CONCEPT = 16


def find_cues(
    texts: Sequence[str], document: NDArray[np.int64], start: NDArray[np.int64], end: NDArray[np.int64]
) -> NDArray[np.uint8]:
    """The `Cue`s of each mention."""
    # Every character outside ASCII becomes one question mark, so places stay as they are.
    joined = _MARGIN + _MARGIN.join(texts) + _MARGIN
    characters = np.frombuffer(joined.encode("ascii", "replace"), np.uint8)
    origins = np.cumsum([len(_MARGIN), *(len(text) + len(_MARGIN) for text in texts)])[document]
    start, end = start + origins, end + origins

    def reads(places: NDArray[np.int64], *pattern: str) -> NDArray[np.bool_]:
        """Whether, from each place on, each character is among those that the pattern allows there."""
        matching = np.arange(len(places))
        for offset, allowed in enumerate(pattern):
            is_allowed = np.zeros(256, np.bool_)
            is_allowed[list(allowed.encode())] = True
            matching = matching[is_allowed[characters[places[matching] + offset]]]
        found = np.zeros(len(places), np.bool_)
        found[matching] = True
        return found

    year = ("12", "90", digits, digits, ");,.]ab")
    is_name = reads(start, ascii_uppercase, ascii_lowercase) & reads(end - 1, ascii_lowercase)
    is_cited = reads(end, *" et al", " .,") | reads(end - 6, *" et al") | reads(end - 7, *" et al.")
    is_cited |= is_name & (reads(end, *" (", *year) | reads(end, *", ", *year))
    # The first of two authors.
    is_cited |= is_name & reads(end, *" and ") & np.isin(end + len(" and "), start[is_cited])
    follows_a_word = reads(start - _LONG_WORD - 1, *[ascii_letters] * _LONG_WORD, " ")
    opens_sentence = reads(start - 2, ".", " ") | reads(start - 1, "\n")
    cues = {
        Cue.CUT: follows_a_word | reads(start - 1, "/") | reads(end, "/"),
        Cue.BEFORE_OF: reads(end, *" of "),
        Cue.AFTER_A_COMMA: reads(start - 2, ",;:", " "),
        Cue.INTRODUCED: opens_sentence | reads(end, " ", "(["),
        Cue.NO_CONCEPT: is_cited | reads(end - 2, " ", ascii_lowercase) | reads(end, "=^"),
    }
    return np.asarray(sum(found * int(cue) for cue, found in cues.items()), np.uint8)
