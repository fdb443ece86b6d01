"""Mending a mistyped word by the atlas's own titles and concepts."""

import re
from functools import cache

import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.ask.search.engine import Engine
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.retrieval.terms import STOP_WORDS

# A shorter word has too many neighbours, and one with inner capitals or digits is a name.
_MENDABLE = re.compile(r"(?<![\w-])[A-Za-z][a-z]{4,30}(?!\w)|(?<=-)[a-z]{5,30}(?!\w)")
TWO_SLIPS_FROM = 9  # letters
# Papers have typos too, so a word that a few use gives way to one that is this much commoner.
RARE, COMMONER = 5e-5, 200


def corrections(snapshot: Snapshot, text: str) -> dict[str, str]:
    engine = snapshot.load(Engine)
    found = {}
    for word in dict.fromkeys(_MENDABLE.findall(text)):
        own = holders(snapshot, word.lower())
        if own > max(RARE * engine.index.words.documents, 1) or is_english(snapshot, word):
            continue
        if meant := _nearest(snapshot, word.lower(), COMMONER * own):
            found[word] = meant
    return found


def corrected(text: str, meant: dict[str, str]) -> str:
    return _MENDABLE.sub(lambda found: meant.get(found[0], found[0]), text)


def holders(snapshot: Snapshot, word: str) -> int:
    """How many documents use it, in any inflection."""
    index = snapshot.load(Engine).index.words
    return int(index.by_term.sizes(index.terms_of([word])[0]).sum())


def is_english(snapshot: Snapshot, word: str) -> bool:
    """A small atlas lacks most words, and that makes them no typos."""
    encoder = snapshot.load(Engine).encoder
    return concept_id(word) in _common_words() or bool(encoder and encoder.has_word(word))


def _nearest(snapshot: Snapshot, word: str, more_than: int) -> str | None:
    from rapidfuzz import distance, process

    slips = 1 + (len(word) >= TWO_SLIPS_FROM)
    words = snapshot.load(_vocabulary)
    near = process.extract(word, words, scorer=distance.OSA.distance, score_cutoff=slips, limit=None)
    # Another first letter makes another word ("unsupervised", "supervised"), unless the two first are swapped.
    ranked = [
        (count, -holders(snapshot, other), other)
        for other, count, _ in near
        if count and other not in STOP_WORDS and (other[0] == word[0] or other[:2] == word[1::-1])
    ]
    common = [each for each in ranked if -each[1] > more_than]
    return min(common)[2] if common else None


def _vocabulary(snapshot: Snapshot) -> list[str]:
    corpus = snapshot.corpus
    names = corpus.column("concepts", "name").filter(corpus.column("concepts", "listed"))
    texts = pc.utf8_lower(pa.concat_arrays([corpus.column("documents", "title"), names]))
    pieces = pc.utf8_split_whitespace(texts).flatten().unique().to_pylist()
    return sorted(set(re.findall(r"\b[a-z]{4,}\b", " ".join(pieces))))


@cache
def _common_words() -> frozenset[str]:
    from conceptatlas_ml.phrases.background import shipped_background

    return STOP_WORDS.union(shipped_background().words.ids)
