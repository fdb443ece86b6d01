"""Which documents hold a phrase."""

import re
from collections import defaultdict
from functools import cache

import numpy as np
import pyarrow.compute as pc

from conceptatlas.ask.search.lexical import word_index
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import Mask
from conceptatlas_ml.retrieval.terms import STOP_WORDS, fold, words_of

# In RE2's syntax. Its own \b knows only ASCII.
GAP = r"[^0-9A-Za-z\x{c0}-\x{1fff}]"


def holding(snapshot: Snapshot, phrase: str, allowed: Mask) -> Mask:
    """The allowed documents with these words in this order, whatever their case, accents and hyphens."""
    index, possible = word_index(snapshot), allowed.copy()
    # A prefix may stand apart in one and not in the other, so only the words after a space narrow it.
    sure = [word for word in words_of(re.sub(r"\S*-\S*", " ", phrase)) if word not in STOP_WORDS]
    for term in index.find(sure).tolist():
        possible &= (
            np.bincount(index.by_term.of(term)[0], minlength=len(possible)) > 0 if term >= 0 else False
        )
    words = re.findall(r"[\w\u0900-\u0df3]+(?:\+\+|[#*])?", fold(phrase))
    pattern = f"(?:^|{GAP}){f'{GAP}+'.join(map(with_any_accents, words))}s?(?:$|{GAP})"
    held = np.zeros_like(allowed)
    for rows, _ in snapshot.corpus.parts(np.flatnonzero(possible)):
        texts = snapshot.corpus.texts(rows)["text"]
        held[rows] = pc.match_substring_regex(texts, pattern, ignore_case=True).to_pylist()
    return held


def with_any_accents(word: str) -> str:
    """A pattern for a folded word."""
    forms = _accented_forms()

    def letters(text: str) -> str:
        return "".join(f"[{each}{forms[each]}]" if each in forms else re.escape(each) for each in text)

    # One letter may fold to two, as ß does.
    pieces = re.findall("ss|ae|oe|.", word)
    return "".join(
        f"(?:{letters(each)}|[{forms[each]}])" if len(each) > 1 else letters(each) for each in pieces
    )


@cache
def _accented_forms() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in map(chr, (*range(0xC0, 0x500), *range(0x1E00, 0x1F00))):
        if letter.islower() and fold(letter) != letter:
            forms[fold(letter)] += letter
    return dict(forms)
