"""Base noun phrases of a constituency parse (section 4.1 of the GT-D2G paper)."""

import re
from dataclasses import dataclass

# A word with its tag, the start of a phrase, or the end of one.
_PIECE = re.compile(r"(?P<word>\([^\s()]+ [^\s()]+\))|\((?P<label>[^\s()]*)|\)")


@dataclass
class _OpenPhrase:
    is_noun_phrase: bool
    first: int
    holds_noun_phrase: bool = False


def base_noun_phrases(tree: str, words: int) -> list[tuple[int, int]]:
    """The noun phrases that hold no other, each as its first word and the word after its last.

    `tree` is in the Penn Treebank's brackets, and must have that many `words`.
    """
    spans: list[tuple[int, int]] = []
    open_phrases: list[_OpenPhrase] = []
    position = 0
    for piece in _PIECE.finditer(tree):
        if piece["word"]:
            position += 1
        elif piece["label"] is not None:
            open_phrases.append(_OpenPhrase(piece["label"].partition("-")[0] == "NP", position))
        elif not open_phrases:
            raise ValueError(f"A bracket closes that never opened, in {tree!r}.")
        else:
            phrase = open_phrases.pop()
            if phrase.is_noun_phrase and not phrase.holds_noun_phrase:
                spans.append((phrase.first, position))
            if open_phrases:
                open_phrases[-1].holds_noun_phrase |= phrase.is_noun_phrase or phrase.holds_noun_phrase
    if open_phrases or position != words:
        raise ValueError(f"{tree!r} is not a tree of {words} words.")
    return spans
