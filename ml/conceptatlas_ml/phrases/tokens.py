"""Splitting texts into words and sentences."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
Mask = NDArray[np.bool_]

HAN = "\u3400-\u9fff"
HAN_FUNCTION_WORDS = "基于 面向 我们 本文 通过 以及 可以 进行 提出 一种 一个 " + " ".join(
    "的与和在是了及等或对也被将把从而这该"
)
_HAN_FUNCTION = "|".join(HAN_FUNCTION_WORDS.split())
_HAN_CONTENT = f"(?:(?!{_HAN_FUNCTION})[{HAN}])"
# Letters, digits and combining marks, except in the scripts that are written without spaces.
_LETTER = rf"(?:[^\W_\u3040-\u30ff{HAN}]+|[\u00ad\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0e4e])"
# Most Chinese words have two characters, so runs of them are cut into pairs.
_TOKEN = re.compile(
    rf"""(
      [A-Za-z]++(?=\ |,\ )                                     # most words, quickly
    | (?:https?://|www\.)[^\s<>{{}}]*[^\s<>{{}}.,;:)]
    | [\w.+-]{{1,40}}@\w+\.[\w.]*\w
    | (?:[A-Za-z]\.){{2,6}}(?!\w)
    | (?:\$[^$\s]{{1,20}}\$-)? {_LETTER}++
      (?: (?:[-‐‑]|(?<=[^\W\d])–(?=[^\W\d])|(?<=\d)[.,](?=\d)|(?<=[A-Z])[&/](?=[A-Z]\b)|(?<=\b[OD])['’]) {_LETTER}++ )*+
      (?: (?<=[A-Za-z])\+\+ | (?<=\b[A-Z])[\#*] )?
    | (?<=\w)['’](?:[sStT]|re|ve|ll)\b
    | \$(?![\d\s])[^$\n]{{1,80}}\$
    | \\(?:cite|ref|label|url)[a-z]*\{{[^{{}}]{{0,200}}\}} | \\[A-Za-z]+
    | {_HAN_FUNCTION} | {_HAN_CONTENT}{{2}}(?:{_HAN_CONTENT}(?!{_HAN_CONTENT}))?
    | [\u30a1-\u30fa\u30fc]+ | [\u3041-\u309f]+
    | \S
    )""",
    re.VERBOSE,
)
_SENTENCE_END = re.compile(
    # A pattern that opens with one set of characters is searched for several times as fast.
    r"""[.!?。！？\n](?:(?<=[.!?])["'”’)\]]{0,3}(?=\s)|(?<=[a-z]{3}\.)(?=[A-Z][a-z]+ )|(?<![.!?]))"""
)
_ABBREVIATION = re.compile(
    r"(?i:\b(?:e\.g|i\.e|al|cf|vs|figs?|eqs?|sec|no|vol|pp|dr|prof|mrs?|st|approx|resp|viz|ca|spp?))$|(?:^|[\s.])[A-Z]$"
)
_ends_in_abbreviation = lru_cache(maxsize=1 << 14)(_ABBREVIATION.search)
_NEXT_CHARACTER = re.compile(r"\s*(\S)")
_HEADING_LENGTH = 45


@dataclass(frozen=True)
class TokenizedText:
    words: Sequence[str]
    word_starts: Indices
    sentence_starts: Sequence[int]
    sentence_ends: Sequence[int]


def tokenize(text: str) -> TokenizedText:
    pieces = _TOKEN.split(text)
    ends = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    return TokenizedText(pieces[1::2], ends[:-1:2], *split_sentences(text))


def split_sentences(text: str) -> tuple[list[int], list[int]]:
    """Where sentences start and end. The first line is sentence 0, even when empty."""
    title_end = text.find("\n") if "\n" in text else len(text)
    starts, ends = [0], [title_end]
    has_capitals = not text[title_end:].islower()
    marks = _SENTENCE_END.finditer(text, title_end + 1)
    start = title_end
    for end in [*(mark.end() for mark in marks if _ends_sentence(text, mark, has_capitals)), len(text)]:
        sentence = text[start:end]
        if sentence and not sentence.isspace():
            starts.append(end - len(sentence.lstrip()))
            ends.append(start + len(sentence.rstrip()))
        start = end
    return starts, ends


def _ends_sentence(text: str, mark: re.Match[str], has_capitals: bool) -> bool:
    if mark[0] in "。！？":
        return True
    if mark[0] == "\n":
        # Lines may be wrapped in mid-sentence: only a blank line or a heading ends one.
        if text.startswith(("\n", "\r\n"), mark.end()):
            return True
        is_heading = "\n" in text[max(0, mark.start() - _HEADING_LENGTH) : mark.start()]
        return is_heading and text[mark.end() : mark.end() + 1].isupper()
    following = _NEXT_CHARACTER.match(text, mark.end())
    if following and has_capitals and following[1].islower():
        return False
    return not (mark[0] == "." and _ends_in_abbreviation(text[max(0, mark.start() - 8) : mark.start()]))
