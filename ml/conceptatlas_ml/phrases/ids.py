"""A concept's id, made from its name. A question needs this at once, so it loads no heavy library."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

from conceptatlas_ml.phrases.inflection import american, singular

# The termhood from which a phrase names a concept. It stands here so that questions need not load the lexicon.
IS_TERM = 0.5
KINDS = ("task", "method", "data", "metric", "other")
OTHER_SENSE = " (other sense)"

# Bound prefixes, which people write closed, with a hyphen or with a space.
_PREFIXES = frozenset({"anti", "bi", "co", "de", "hyper", "inter", "intra", "multi", "non", "pre", "re"})
_PREFIXES |= {"semi", "sub", "tri", "un", "uni"}
_OPEN_COMPOUNDS = frozenset({("data", "set"), ("data", "base"), ("tree", "bank"), ("web", "site")})
_OPENERS = _PREFIXES | {first for first, _ in _OPEN_COMPOUNDS}
_POSSESSIVE = re.compile(r"['’][sS]\b")
ACRONYM_PLURAL = re.compile(r"(?<=[A-Z]{2})s\b")
_SIGNS = re.compile(r"(?<=[^\W\d])(\+\+|#|\*)(?!\w)")
_MARKED = re.compile(r"['’+#*]|[A-Z]s\b")
_SIGN_NAMES = {"++": " plus plus ", "#": " sharp ", "*": " star "}
_LATIN_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")
_ASCII_WORD = re.compile(r"[a-z0-9]+")


def concept_id(name: str) -> str:
    """The id shared by a name's spellings: "Hidden Markov Models" gives "hidden-markov-model".

    Empty only for a name with no letter or digit.
    """
    if name.isalpha() and len(words := normal_words(name)) == 1:
        return words[0]
    return join_words([word for part in name.split() for word in normal_words(part)])


def words_of_id(identifier: str) -> str:
    """The words by which a text would name the concept."""
    return identifier.removesuffix(f"-{concept_id(OTHER_SENSE)}").replace("-", " ")


@lru_cache(maxsize=1 << 18)
def normal_words(token: str) -> tuple[str, ...]:
    """The words of one token, in lower case, singular, unaccented and in American spelling."""
    is_plain = token.isalpha() and token[1:].islower()
    if is_plain and token.isascii():
        return (_normal_word(token.lower()),)
    if not is_plain and _MARKED.search(token):
        token = ACRONYM_PLURAL.sub("", _POSSESSIVE.sub("", token))
        token = _SIGNS.sub(lambda sign: _SIGN_NAMES[sign[0]], token)
    if token.isascii():
        words = _ASCII_WORD.findall(token.lower())
    else:
        decomposed = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", token).casefold())
        plain = unicodedata.normalize("NFC", _LATIN_ACCENTS.sub("", decomposed.replace("\u00ad", "")))
        words = "".join(char if unicodedata.category(char)[0] in "LNM" else " " for char in plain).split()
    return tuple(map(_normal_word, words))


@lru_cache(maxsize=1 << 17)
def _normal_word(word: str) -> str:
    return american(singular(word))


def join_words(words: list[str]) -> str:
    """The id of a run of normal words."""
    if _OPENERS.isdisjoint(words):
        return "-".join(words)
    pieces = words[:1]
    for previous, word in pairwise(words):
        closed = (previous in _PREFIXES and word[0].isalpha()) or (previous, word) in _OPEN_COMPOUNDS
        pieces.append(word if closed else "-" + word)
    return "".join(pieces)
