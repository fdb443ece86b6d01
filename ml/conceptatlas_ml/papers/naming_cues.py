"""Whether the words around a term say that this paper is giving the thing its name."""

import re
from enum import IntEnum

# From this weight up, an introducer named the idea. Below it, it made the idea known.
NAMED = 0.7

_LOOK_BACK = 160
_VERB = r"(?:[Ii]ntroduc|propos|releas)(?:es?|ing)|coins?|presents?"
_CHRISTENS = re.compile(
    r"\b(?:(?<!so[- ])(?<!also )(?<!often )called|named|dubbed|termed|coined"
    r"|we (?:call|name|term|dub)(?: it| this \w+| our \w+)?|we refer to as),? (?:the |an? )?[\"“‘']?$"
)
_OFFERS = re.compile(rf"\b(?:{_VERB}) (?:the (?:(?:notion|concept|task|idea|problem) of )?)?[\"“‘']?$")
_OFFERS_IN_SENTENCE = re.compile(rf"\b(?:{_VERB}|develops?|describes?)\b[^.;]*$")
_ASIDE = re.compile(r"(?:, (?:the )?|: |[—–] ?)$")
_EXPLAINED = re.compile(r"[\"”’']?(?: \([^()]{1,90}\))?(?:[,:]| ?[—–-]+) ?(?:an?|the first|which)\b")
_CLOSED = re.compile(r"[\"”’']?(?: \(|[,.:]| (?:as|for|to|that|which)\b)")
_BORROWED = re.compile(r"[^.]{0,20}(?:et al|\b(?:19|20)\d\d[a-z]?[)\]]|\[\d+\])")
_TITLE_HEAD = re.compile(r"(?: \([^()]+\))?(?: ?:| [—–-]+ |[—–])")
_DESCRIBED = re.compile(r" \(|[ :—–-]+[Aa]n? ")


class Cue(IntEnum):
    NONE = 0
    # "We introduce X, a ...", "a model called X".
    TEXT = 1
    # "X: a ...".
    TITLE = 2


def naming_cue(text: str, start: int, end: int, *, is_name: bool) -> Cue:
    """The cue at `text[start:end]`. The first line is the title, and a name is spelt with capitals."""
    if start == 0 or (start == 4 and text.startswith("The ")):
        head = _TITLE_HEAD.match(text, end)
        # "Optimality Theory: ..." is a heading. Several words are a name only if something is so called.
        is_heading = start == 0 and " " in text[:end] and not _DESCRIBED.match(text, end)
        return Cue.TITLE if is_name and head and not is_heading else Cue.NONE
    before = text[max(0, start - _LOOK_BACK) : start]
    offer = _OFFERS_IN_SENTENCE.search(before)
    if _CHRISTENS.search(before[-40:]) and (offer or "we " in before[-40:].lower()):
        found = True
    elif offer is None:
        found = False
    elif _OFFERS.search(before[-40:]):
        coins = not offer[0].startswith("present") and _CLOSED.match(text, end)
        found = bool(is_name or coins or _EXPLAINED.match(text, end))
    else:
        found = is_name and bool(_ASIDE.search(before[-6:]) and re.search(r"\b(?:new|novel)\b", offer[0]))
        found = found and offer[0].count(",") <= 1 and bool(_CLOSED.match(text, end))
    return Cue.TEXT if found and not _BORROWED.match(text, end) else Cue.NONE
