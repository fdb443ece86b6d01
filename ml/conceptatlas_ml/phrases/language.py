"""Telling a text's language from its function words and its script."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.phrases.tags import FUNCTION_WORDS, word_set
from conceptatlas_ml.phrases.tokens import HAN, HAN_FUNCTION_WORDS, Indices, Mask

_FUNCTION_WORDS = {
    "en": FUNCTION_WORDS,
    "fr": word_set(
        "a à afin ainsi au aussi aux avec c ce ces cet cette chez comme d dans de des deux dont du elle elles "
        "en entre est et été être il ils l la le les leur leurs lors mais n ne nos notre nous on ont ou où par "
        "pas peut plus pour qu que qui s sa sans se selon ses son sont sous sur très un une vers y"
    ),
    "de": word_set(
        "als am auch auf aus bei das dass dem den der des die diese durch ein eine einem einen einer eines "
        "für im in ist mit nach nicht oder sich sind über um und vom von werden wie wir wird zu zum zur"
    ),
    "es": word_set(
        "a al como con de del desde el en entre es esta este la las lo los más no o para por que se sobre "
        "son su sus un una y"
    ),
    "pt": word_set(
        "a à ao aos as com como da das de do dos e é em entre esta este foi mais na não nas neste no nos o "
        "os ou para pela pelo por que são se sobre um uma"
    ),
    "it": word_set(
        "a al alla che come con da dei del dell della delle degli di e è gli i il in l la le nel nella non "
        "per più questo si sono su sul tra un una"
    ),
    "nl": word_set(
        "aan bij dat de deze die door een en het in is met naar niet om op te van voor wordt zijn"
    ),
}
_SCRIPTS = {
    "zh": re.compile(f"[{HAN}]"),
    "ja": re.compile("[\u3041-\u30fa]"),
    "ko": re.compile("[\uac00-\ud7af]"),
    "ru": re.compile("[\u0400-\u04ff]{2}"),
    "el": re.compile("[\u0386-\u03ce]{3}"),
    "ar": re.compile("[\u0620-\u064a]"),
    "he": re.compile("[\u05d0-\u05ea]"),
    "hi": re.compile("[\u0904-\u0939]"),
    "th": re.compile("[\u0e01-\u0e2e]"),
}
LANGUAGES = (*_FUNCTION_WORDS, *_SCRIPTS, "und")
_ENGLISH, _CHINESE, _JAPANESE, _UNKNOWN = (LANGUAGES.index(code) for code in ("en", "zh", "ja", "und"))
_ANY_FUNCTION_WORD = word_set(HAN_FUNCTION_WORDS).union(*_FUNCTION_WORDS.values())
_HIRAGANA = re.compile("[\u3041-\u309f]+")
_ENGLISH_ENDING = re.compile(r"[a-z]{3}(ing|ed|ity|ly|ics?|ogy)$")
_LATIN_WORD = re.compile("[a-zà-ž]{3}")
_FRENCH_SPELLING = re.compile(r"[éèêç]|[a-z]{4}iques?$")
# A text in Latin letters with this many words and no sign of a language that we know is in another one.
_LONG_TEXT = 40

Votes = NDArray[np.float32]


def is_function_word_anywhere(word: str) -> bool:
    return word.lower() in _ANY_FUNCTION_WORD or bool(_HIRAGANA.fullmatch(word))


def word_votes(words: Sequence[str]) -> Votes:
    """How strongly each word speaks for each language. The last column counts Latin words."""
    votes = np.zeros((len(words), len(LANGUAGES)), np.float32)
    for row, word in enumerate(words):
        lower = word.lower()
        if lower in _ANY_FUNCTION_WORD and word.isalpha() and not (word.isupper() and len(word) <= 3):
            for column, function_words in enumerate(_FUNCTION_WORDS.values()):
                votes[row, column] = (lower in function_words) * (0.5 if len(word) == 1 else 1.0)
        elif _LATIN_WORD.search(lower):
            votes[row, _UNKNOWN] = 1.0
            votes[row, _ENGLISH] = 0.6 if _ENGLISH_ENDING.search(lower) else 0.0
            votes[row, LANGUAGES.index("fr")] = 0.6 if _FRENCH_SPELLING.search(lower) else 0.0
        elif not word.isascii():
            for column, script in enumerate(_SCRIPTS.values(), len(_FUNCTION_WORDS)):
                votes[row, column] = bool(script.search(word))
    return votes


def choose_languages(votes: Votes) -> Indices:
    """The language of each row of summed votes, as an index into LANGUAGES. English wins when in doubt."""
    latin_words = votes[:, _UNKNOWN]
    scores = votes[:, :_UNKNOWN].copy()
    scores[:, _ENGLISH] += np.minimum(0.2 * latin_words, 1.1)
    # Japanese is written with Chinese characters too.
    is_japanese = scores[:, _JAPANESE] > 0.1 * scores[:, _CHINESE]
    scores[is_japanese, _JAPANESE] += scores[is_japanese, _CHINESE]
    best: Indices = scores.argmax(axis=1)
    top = scores.max(axis=1)
    best[(top == 0) | ((latin_words >= _LONG_TEXT) & (top < 0.07 * latin_words))] = _UNKNOWN
    return best


def foreign_sentences(votes: Votes, text_languages: Indices, is_title: Mask) -> Mask:
    """Which sentences the English tagger should leave alone. A title may differ from its abstract."""
    own = choose_languages(votes)
    in_english_text = text_languages == _ENGLISH
    looks_foreign = (own != _ENGLISH) & (own != _UNKNOWN)
    looks_english = (own == _ENGLISH) & (votes[:, _ENGLISH] >= np.where(is_title, 0.5, 3))
    is_foreign: Mask = np.where(in_english_text, looks_foreign & is_title, ~looks_english)
    return is_foreign
