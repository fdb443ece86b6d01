"""From text to the terms that BM25 counts: stems, and pairs of characters where a script has no spaces."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.phrases.inflection import stem

_FUNCTION_WORDS = """
a about above after again against all also although am among an and another any anyone are as at be because
been before being below between both but by can cannot could did do does doing done during each either else
etc for from further had has have having he her here hers him his how however i if in into is it its itself
just may me might more most much must my neither no nor not now of off on once only onto or other our ours
out over own per s same shall she should since so some such than that the their theirs them themselves then
there therefore thereof these they this those though through thus to too toward towards until up upon us very
via was we were what whatever when where whereas whether which while who whom whose why will with within
without would yet you your
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, whose particles cling to the word.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u109f\u1780-\u17d3\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af"
    "\U00020000-\U0003134f"
)
_UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# C++, C# and A*, but not *a* or a*b.
_SIGN = r"(?:\+\+|#|\*(?<=(?<![\w*])[a-z]\*)(?![\w*]))?"
# Python's \w leaves out the vowel signs of Indic scripts.
_WORD = re.compile(r"(?:[^\W_]|[\u0900-\u0963\u0966-\u0df3])+" + _SIGN)
_ASCII_WORD = re.compile("[a-z0-9]+" + _SIGN)
# Accents, the optional vowels of Hebrew and Arabic, and invisible marks within a word.
_OPTIONAL_MARKS = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u00ad\u200c\u200d]")
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "\u2010": "-", "ħ": "h", "\u2217": "*"}
)
_PREFIXED = re.compile(r"\b(anti|auto|bi|co|de|hyper|inter|intra|multi|non|pre|re|semi|sub|un)-([a-z]{3,})")


def words_of(text: str, *, indexing: bool = False) -> list[str]:
    """Words in lower case and without accents. "pre-trained" gives "pretrained" and "trained".

    A run of an unspaced script gives its pairs of characters. An index holds the single characters too,
    so that a query of one character finds them.
    """
    if text.isascii():
        return _ASCII_WORD.findall(_PREFIXED.sub(r"\1\2 \2", text.lower()))
    folded = _PREFIXED.sub(r"\1\2 \2", fold(text))
    words: list[str] = _WORD.findall(_UNSPACED_RUN.sub(" ", folded))
    for run in _UNSPACED_RUN.findall(folded):
        words.extend(first + second for first, second in pairwise(run))
        if indexing or len(run) == 1:
            words.extend(run)
    return words


def fold(text: str) -> str:
    """The text in lower case and without accents."""
    decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", _OPTIONAL_MARKS.sub("", decomposed)).translate(_PLAIN_LETTERS)


def query_words(query: str) -> list[str]:
    """Stop words count only in a query that has nothing else, since a title may be "To Be or Not to Be"."""
    words = words_of(query)
    return [word for word in words if word not in STOP_WORDS] or words


def term_keys(words: Iterable[str]) -> NDArray[np.uint64]:
    """A 64-bit hash of each word's stem. An index of hashes opens without reading a vocabulary."""
    return np.fromiter(map(_key, words), np.uint64)


@lru_cache(maxsize=1 << 18)
def _key(word: str) -> int:
    # The space keeps "being" and "us" apart from the stems of "beings" and "used".
    term = f" {word}" if word in STOP_WORDS else stem(word)
    return int.from_bytes(hashlib.blake2b(term.encode(), digest_size=8).digest(), "little")
