"""Undoing the capitals that titles and sentence starts put on common words."""

import re

from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.naming import concept_id

_WORD = re.compile(r"[^\W\d_]+")
_COMMON_ENDING = re.compile(
    r"\w{3}(ion|ing|ity|ie|al|ic|ous|ive|ment|ed|ness|[ae]nce|ism|ble|ly|ogy|ure|[sz]er|tor|ary)s?$"
)


def without_title_case(spelling: str) -> str:
    """ "Hidden Markov Model" as "hidden Markov model". Names, acronyms and unfamiliar words keep their capitals."""
    if spelling.islower() or not spelling.isascii():
        return spelling
    is_proper = shipped_background().is_proper
    shouts = spelling.isupper() and " " in spelling

    def usual_case(match: re.Match[str]) -> str:
        word = match[0]
        if len(word) == 1 or not (word.istitle() or shouts):
            return word
        proper = is_proper.get(concept_id(word))
        if proper is None:
            proper = not _COMMON_ENDING.search(word.lower())
        if not proper:
            return word.lower()
        return word.capitalize() if len(word) > 4 else word

    return _WORD.sub(usual_case, spelling)
