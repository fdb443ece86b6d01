"""A concept's display name."""

import re
from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.ids import ACRONYM_PLURAL, concept_id
from conceptatlas_ml.phrases.inflection import singular

_WORD = re.compile(r"[^\W\d_]+")
_COMMON_ENDING = re.compile(
    r"\w{3}(ion|ing|ity|ie|al|ic|ous|ive|ment|ed|ness|[ae]nce|ism|ble|ly|ogy|ure|[sz]er|tor|ary)s?$"
)
_CAPITALISED = re.compile(r"\b[A-Z][a-z]+\b")

# The share of uses above which an acronym is the name that people know.
_ACRONYM_WINS = 0.85
# A phrase that is capitalised in this many uses, and hardly ever otherwise, is a proper name.
_TRUSTED_CAPITALS = 20


def is_acronym(word: str) -> bool:
    """Whether a word is written as short forms are: NMT, LLMs, BiLSTM, PoS."""
    if word[1:].islower():
        return False
    stem = word.removesuffix("s")
    capitals = sum(map(str.isupper, stem))
    return (
        len(stem) <= 12 and " " not in stem and capitals >= 2 and 2 * capitals >= sum(map(str.isalpha, stem))
    )


def is_name(spelling: str) -> bool:
    """Whether it is one word, perhaps with a version, that is written with capitals."""
    return " " not in spelling and spelling != spelling.lower()


def best_spelling(counts: Mapping[str, int]) -> str:
    """A concept's display name, from how often each spelling is used, in titles or anywhere else."""
    if len(counts) == 1 and max(counts.values()) < _TRUSTED_CAPITALS:
        return without_title_case(" ".join(next(iter(counts)).split()))
    tidy: Counter[str] = Counter()
    for spelling, count in counts.items():
        tidy[" ".join(spelling.split())] += max(count, 1)
    if len(tidy) > 1:
        tidy = _commonest_wording(_short_or_long(tidy))
    spelling = natural_form(tidy) if tidy else ""
    return without_title_case(spelling) if tidy.total() < _TRUSTED_CAPITALS else spelling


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
    return bool(ACRONYM_PLURAL.search(last)) or singular(last.lower()) != last.lower()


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
