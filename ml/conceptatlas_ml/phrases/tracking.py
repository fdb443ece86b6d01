"""Two passes over a corpus, for its acronyms and for the phrases whose uses are worth counting."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas_ml.phrases.acronyms import Acronyms, learn_senses
from conceptatlas_ml.phrases.background import Background
from conceptatlas_ml.phrases.candidates import LONGEST_PHRASE, continues_sentence, following, phrase_spans
from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.keys import KeyIndex, Keys, keys_of
from conceptatlas_ml.phrases.stream import WordStream, english_streams
from conceptatlas_ml.phrases.tags import Place, Tag, word_set
from conceptatlas_ml.phrases.tokens import Indices, Mask

_LINKS = word_set("of to 's ’s")
# In a corpus with more candidates than this, one that is never repeated is not worth counting.
_SMALL_CORPUS = 200_000


@dataclass(frozen=True)
class Tracked:
    # Columns: key; counts_for (the row that gets its uses); defined (the papers that give it an acronym).
    phrases: pa.Table
    # Columns: key, in order; weight, by its rarity.
    nouns: pa.Table
    acronyms: Acronyms

    @classmethod
    def from_tables(cls, tables: Mapping[str, pa.Table]) -> "Tracked":
        return cls(tables["phrases"], tables["nouns"], Acronyms(tables["acronyms"]))

    def to_tables(self) -> dict[str, pa.Table]:
        return {"phrases": self.phrases, "nouns": self.nouns, "acronyms": self.acronyms.table}

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.phrases["key"].to_numpy())


def track_phrases(parses: Iterable[pa.Table], background: Background) -> Tracked:
    """Goes through the parses twice."""
    acronyms = Acronyms(learn_senses(english_streams(parses)))
    shorts = keys_of([concept_id(sense.acronym) for sense in acronyms.senses])
    longs, are_names = (np.array(acronyms.table[name]) for name in ("key", "is_name"))

    phrases, nouns, documents = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint64)], 0
    for stream in map(acronyms.expand, english_streams(parses)):
        phrases.append(stream.keys(*_candidate_spans(stream, background)))
        nouns.append(nouns_by_row(stream)[1])
        documents += stream.texts
    found, uses = _distinct(np.concatenate(phrases))
    noun_keys, noun_documents = _distinct(np.concatenate(nouns))
    repeated = found[uses >= (1 if uses.sum() < _SMALL_CORPUS else 2)]
    always = (noun_keys[noun_documents >= 2], longs, shorts[are_names], background.terms.keys)
    keys, _ = _distinct(np.concatenate([repeated, *always]))

    index, uses = KeyIndex(keys), np.append(uses, 0)[KeyIndex(found).find(keys)]
    long_rows, short_rows = index.find(longs), index.find(shorts)
    # An acronym is no name while its long form is the commoner: "Q&A".
    are_names &= uses[long_rows] <= 0.6 * uses[short_rows]
    counts_for = np.arange(len(keys))
    counts_for[long_rows[are_names]] = short_rows[are_names]
    defined = np.bincount(counts_for[long_rows], acronyms.table["documents"].to_numpy(), len(keys))
    weights = np.round(4 * np.log(documents / noun_documents)).astype(np.int32) * (noun_documents > 1)
    return Tracked(
        pa.table({"key": keys, "counts_for": counts_for, "defined": defined.astype(np.int64)}),
        pa.table({"key": noun_keys, "weight": weights}),
        acronyms.with_names(are_names),
    )


def without_filler(
    stream: WordStream, firsts: Indices, ends: Indices, background: Background, kept: Mask
) -> Indices:
    """The phrases' first words once leading filler is dropped. No word marked `kept` is."""
    is_filler = background.of_words("is_filler", stream.vocabulary_keys).astype(np.bool_)[stream.words]
    is_filler &= (stream.tags != Tag.NOUN) | ~following(stream.is_attached)
    droppable = (is_filler & ~kept & ~stream.is_acronym) | ~stream.is_content | stream.is_attached
    firsts = firsts.copy()
    moving = np.arange(len(firsts))
    while len(moving := moving[droppable[firsts[moving]] & (firsts[moving] + 1 < ends[moving])]):
        firsts[moving] += 1
    return firsts


def _candidate_spans(stream: WordStream, background: Background) -> tuple[Indices, Indices]:
    """Phrases with and without their filler, and phrases continued by a gerund or by "of", "to" or "'s" and a word."""
    firsts, ends = phrase_spans(stream.places)
    trimmed = without_filler(stream, firsts, ends, background, np.zeros(len(stream.words), np.bool_))
    same_sentence = continues_sentence(stream.sentences)
    gerund = following(stream.is_content & same_sentence & (stream.tags == Tag.GERUND))[ends - 1]
    is_link = stream.where([word.lower() in _LINKS for word in stream.vocabulary])
    is_closing = stream.is_content & same_sentence & ~following(stream.places == Place.INSIDE)
    linked = following(is_link & following(is_closing))[ends - 1]
    has_filler = trimmed != firsts
    all_firsts = np.concatenate([trimmed, firsts[has_filler], trimmed[gerund], trimmed[linked]])
    all_ends = np.concatenate([ends, ends[has_filler], ends[gerund] + 1, ends[linked] + 2])
    fits = all_ends - all_firsts <= LONGEST_PHRASE
    return all_firsts[fits], all_ends[fits]


def nouns_by_row(stream: WordStream) -> tuple[Indices, Keys]:
    """Each distinct pair of a row and a noun."""
    keys, numbers = np.unique(stream.vocabulary_keys, return_inverse=True)
    is_noun = (stream.tags == Tag.NOUN) & (stream.places != Place.OUTSIDE)
    pairs, _ = _distinct(stream.rows[is_noun] * len(keys) + numbers[stream.words[is_noun]])
    return pairs // max(len(keys), 1), keys[pairs % max(len(keys), 1)]


def _distinct(values: NDArray[Any]) -> tuple[NDArray[Any], Indices]:
    return np.unique(values, return_counts=True)
