"""A concept's id, and its display name."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import pairwise

from conceptatlas_ml.phrases.inflection import american, singular

# The termhood from which a phrase names a concept. It stands here so that questions need not load the lexicon.
IS_TERM = 0.5

# Bound prefixes, which people write closed, with a hyphen or with a space.
_PREFIXES = frozenset({"anti", "bi", "co", "de", "hyper", "inter", "intra", "multi", "non", "pre", "re"})
_PREFIXES |= {"semi", "sub", "tri", "un", "uni"}
_OPEN_COMPOUNDS = frozenset({("data", "set"), ("data", "base"), ("tree", "bank"), ("web", "site")})
_OPENERS = _PREFIXES | {first for first, _ in _OPEN_COMPOUNDS}
_POSSESSIVE = re.compile(r"['’][sS]\b")
_ACRONYM_PLURAL = re.compile(r"(?<=[A-Z]{2})s\b")
_SIGNS = re.compile(r"(?<=[^\W\d])(\+\+|#|\*)(?!\w)")
_SIGN_NAMES = {"++": " plus plus ", "#": " sharp ", "*": " star "}
_LATIN_ACCENTS = re.compile(r"(?<=[A-Za-z])[\u0300-\u036f]+")
_ASCII_WORD = re.compile(r"[a-z0-9]+")
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")

# The share of uses above which an acronym is the name that people know.
_ACRONYM_WINS = 0.85
# A phrase that is capitalised in this many uses, and hardly ever otherwise, is a proper name.
_TRUSTED_CAPITALS = 20


def concept_id(name: str) -> str:
    """The id shared by a name's spellings: "Hidden Markov Models" gives "hidden-markov-model".

    Empty only for a name with no letter or digit.
    """
    return join_words([word for part in name.split() for word in normal_words(part)])


@lru_cache(maxsize=1 << 18)
def normal_words(token: str) -> tuple[str, ...]:
    """The words of one token, in lower case, singular, unaccented and in American spelling."""
    if not (token.isalpha() and token[1:].islower()):
        token = _ACRONYM_PLURAL.sub("", _POSSESSIVE.sub("", token))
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


def is_acronym(word: str) -> bool:
    """Whether a word is written as short forms are: NMT, LLMs, BiLSTM, PoS."""
    if word[1:].islower():
        return False
    stem = word.removesuffix("s")
    capitals = sum(map(str.isupper, stem))
    return (
        len(stem) <= 12 and " " not in stem and capitals >= 2 and 2 * capitals >= sum(map(str.isalpha, stem))
    )


def best_spelling(counts: Mapping[str, int]) -> str:
    """A concept's display name, from how often each spelling is used, in titles or anywhere else."""
    from conceptatlas_ml.phrases.casing import without_title_case

    tidy: Counter[str] = Counter()
    for spelling, count in counts.items():
        tidy[" ".join(spelling.split())] += max(count, 1)
    if len(tidy) > 1:
        tidy = _commonest_wording(_short_or_long(tidy))
    spelling = natural_form(tidy) if tidy else ""
    return without_title_case(spelling) if tidy.total() < _TRUSTED_CAPITALS else spelling


def natural_form(counts: Mapping[str, int]) -> str:
    """Of spellings that differ only in number, case and hyphens, the one to show."""
    if len(counts) == 1:
        return next(iter(counts))
    # Plurals vote on hyphens too, or "noun phrases" would lose to the "noun-phrase" of "noun-phrase chunking".
    hyphenations: Counter[int] = Counter()
    for spelling, count in counts.items():
        hyphenations[spelling.count("-")] += count
    singulars = {spelling: count for spelling, count in counts.items() if not _is_plural(spelling)}
    # Plurals outnumber singulars in any text, but the plural of "Universal Dependencies" or "bag of words" is fixed.
    total = sum(counts.values())
    capitalised = sum(count for spelling, count in counts.items() if spelling.istitle())
    may_be_fixed = capitalised > 0.7 * total or any(" of " in s.replace("-", " ") for s in counts)
    if sum(singulars.values()) >= (0.4 if may_be_fixed else 0.02) * total:
        counts = singulars
    return min(
        counts, key=lambda each: (-hyphenations[each.count("-")], -counts[each] / _case_discount(each), each)
    )


@lru_cache(maxsize=1 << 12)
def letters_of(spelling: str) -> str:
    """The id without its hyphens, which "word net" and "WordNet" share."""
    return concept_id(spelling).replace("-", "")


def _short_or_long(counts: Counter[str]) -> Counter[str]:
    """The long forms, unless the acronym is what people say."""
    acronyms = {letters_of(spelling) for spelling in counts if is_acronym(spelling)}
    short = Counter({s: n for s, n in counts.items() if letters_of(s.partition(" ")[0]) in acronyms})
    long = counts - short
    is_known_by_acronym = short.total() >= 20 and short.total() > _ACRONYM_WINS * counts.total()
    return short if short and (is_known_by_acronym or not long) else long or counts


def _commonest_wording(counts: Counter[str]) -> Counter[str]:
    """The spellings of one wording: "BERT" without its folded head, though "BERT model" be commoner."""
    totals: Counter[str] = Counter()
    for spelling, count in counts.items():
        totals[letters_of(spelling)] += count
    best = min(totals, key=lambda letters: (-totals[letters], letters))
    stems = [
        letters for letters in totals if best.startswith(letters) and 5 * totals[letters] >= totals[best]
    ]
    best = min(stems, key=len)
    return Counter({spelling: count for spelling, count in counts.items() if letters_of(spelling) == best})


def _is_plural(spelling: str) -> bool:
    if not spelling.endswith(("s", "S", "a")):
        return False
    last = spelling.replace("-", " ").rpartition(" ")[2]
    return bool(_ACRONYM_PLURAL.search(last)) or singular(last.lower()) != last.lower()


def _case_discount(spelling: str) -> int:
    """Titles and sentence starts add capitals, so a spelling with more of them needs far more uses."""
    if spelling.islower():
        return 1
    if spelling.isupper():
        return 100 if " " in spelling else 1
    capitalised = len(_CAPITALISED.findall(spelling))
    if capitalised == 0:
        return 1
    return (4 if spelling[0].isupper() else 1) * (2 if capitalised > 1 else 1)
