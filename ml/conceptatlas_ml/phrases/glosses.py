"""Sentences that say what a concept is. Patterns find them, and a small model weighs them."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from conceptatlas_ml.small_models import Features, shipped_model

GLOSS_SCHEMA = pa.schema(
    {"row": pa.int32(), "concept": pa.string(), "chance": pa.float32(), "text": pa.string()}
)
LEAST_CHANCE = 0.65
_SHORTEST, _LONGEST = 30, 400
_LEAST_TERMHOOD = 0.3
# An acronym, a citation or a head that the mention lacks may stand between the concept and its verb.
_ASIDE = r"[\"”’*]*(?: ?[(\[][^()]{1,60}[)\]]){0,2}(?: (?:model|task|algorithm|method|dataset)s?)?"
_VERBS = re.compile(
    _ASIDE + r"(?: (?P<is_a>(?:is|are) (?:an?|the|one of) )"
    r"| (?P<means>(?:refers? to|(?:is|are|can be) defined as|means|denotes|describes) )"
    r"| (?P<aims>(?:aims?|seeks?|attempts?|tries) (?:to|at) "
    r"|(?:consists? (?:of|in)|involves?|occurs? when|deals with) )"
    r"| (?P<are>are (?:[\w-]+ ){0,3}\w+s (?:that|which|where|whose|in which|of|for) )"
    r"| (?P<does>(?!(?:ha|i|wa|doe|remain|play)s )[a-z]+s (?:an?|the|each|how|whether) )"
    r"|(?P<beside>(?:,| ?[—–]| -+) ?(?:an?|the (?:task|process|problem|ability|first)"
    r"|i\.e\.,?|which (?:is|aims|refers)|that is,) ))"
)
_AS_SUBJECT = re.compile(
    r"(?:[^,.;]{1,40}, )?(?:(?:an?|the) )?(?:(?:task|goal|problem|term) (?:of )?)?[\"“*]*", re.I
)
_AS_NEW = re.compile(r"(?:present|introduce|propose|describe|release)[sd]? (?:an? |the )?$")
_AS_NAME = re.compile(
    r"(?:called|known as|termed|dubbed|named|referred to as|we call (?:this|it)) (?:an? |the )?[\"“*]*$"
)
# What the rest of the sentence has.
_SIGNS = {
    name: re.compile(pattern)
    for name, pattern in {
        "praise": r"^.{0,30}\b(?:importan|challeng|crucial|essential|popular|promising|critical|key|vital|major|active"
        r"|significant|difficult|common|effective|powerful|widely|well-|long-|growing|useful|core|fundamental|central"
        r"|hot|serious|pivotal|most|emerging|hard|necessary|main)",
        "activity": r"^.{0,40}\b(?:task|process|problem|study|act|practice|ability|phenomenon)"
        r" (?:of|to|by|in which|where)\b",
        "difference": r"\b(?:that|which|where|whose|whereby|in which|aim\w+|designed|used (?:to|for)|for \w+ing)\b",
        "field": r"^.{0,60}\b(?:in|of|for) (?:\w+ ){0,2}(?:NLP|natural language|computational|research|many|various)",
        "contrast": r"\b(?:but|yet|however|due to|because|since|although|while|despite|not|still|than)\b",
        "opinion": r"\b(?:recent\w*|attention|state-of-the-art|performance|results?|outperform\w*|success\w*)\b",
        "formula": r"[$\\={}^|]|https?:",
        "pointer": r"\b(?:this|these|such|above|below|following|previous|Fig\w*|Section)\b(?! as)",
    }.items()
}
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_WAYS = (*_VERBS.groupindex, "is_new", "is_named")


def find_glosses(mentions: pa.Table, parses: pa.Table, texts: Sequence[str]) -> pa.Table:
    """By row. A sentence is a slice of its text, on one line."""
    found, features = gloss_candidates(mentions, parses, texts)
    chances = shipped_model("phrases", "glosses").chances(features)[:, 1]
    return found.set_column(2, GLOSS_SCHEMA.field("chance"), [chances.astype(np.float32)]).filter(
        chances >= LEAST_CHANCE
    )


def gloss_candidates(mentions: pa.Table, parses: pa.Table, texts: Sequence[str]) -> tuple[pa.Table, Features]:
    rows, values = [], []
    for row, concept, sentence, way, before, after in _cued(mentions, parses, texts):
        rows.append({"row": row, "concept": concept, "text": " ".join(sentence.split())})
        signs = [bool(sign.search(before if way == "is_named" else after)) for sign in _SIGNS.values()]
        of_us = way != "is_new" and bool(_WE.search(sentence))
        sizes = (len(after) < _SHORTEST, len(sentence) / _LONGEST, len(before) > 4 and way not in _WAYS[-2:])
        values.append([*(way == each for each in _WAYS), *signs, of_us, *sizes, before.endswith("The ")])
    names = [*_WAYS, *_SIGNS, "of_us", "says_little", "length", "has_opening", "is_this_one"]
    columns = np.array(values, np.float64).reshape(-1, len(names)).T
    return pa.Table.from_pylist(rows, GLOSS_SCHEMA), dict(zip(names, columns, strict=True))


def _cued(
    mentions: pa.Table, parses: pa.Table, texts: Sequence[str]
) -> Iterator[tuple[int, str, str, str, str, str]]:
    """The row, the concept, the sentence, the way in which it may define, and its text before and after that."""
    is_english = parses["language"].to_numpy() == "en"
    is_candidate = ~mentions["nested"].to_numpy() & (mentions["termhood"].to_numpy() >= _LEAST_TERMHOOD)
    is_candidate &= (mentions["sentence"].to_numpy() > 0) & is_english[mentions["row"].to_numpy()]
    starts, ends = parses["sentence_starts"].to_pylist(), parses["sentence_ends"].to_pylist()
    columns = mentions.select(["row", "concept", "spelling", "sentence", "start", "end"]).filter(is_candidate)
    for row, concept, spelling, number, start, end in zip(*columns.to_pydict().values(), strict=True):
        text, first, last = texts[row], starts[row][number], ends[row][number]
        verb = _VERBS.match(text, end, last)
        is_named = not verb and _AS_NAME.search(text, max(first, start - 24), start)
        # A pronoun's mention has the spelling of the phrase that it stands for.
        if not (verb or is_named) or text[start:end] != spelling or text[last - 1] != ".":
            continue
        before, way = text[first:start], verb.lastgroup if verb else "is_named"
        if way == "beside" and _AS_NEW.search(before):
            way = "is_new"
        if (
            way
            and _SHORTEST <= last - first <= _LONGEST
            and (way in _WAYS[-2:] or _AS_SUBJECT.fullmatch(before))
        ):
            yield row, concept, text[first:last], way, before, text[verb.end() if verb else end : last]
