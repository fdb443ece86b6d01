"""A table of parses as flat arrays, in which spans of words can be looked up."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas_ml.phrases.candidates import (
    LONGEST_PHRASE,
    TaggedWords,
    continues_sentence,
    is_content_word,
    span_positions,
)
from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.keys import KeyIndex, Keys, SpanKeys, keys_and_lengths
from conceptatlas_ml.phrases.naming import is_acronym
from conceptatlas_ml.phrases.tags import Place, Tag
from conceptatlas_ml.phrases.tokens import Indices, Mask


@lru_cache(maxsize=1 << 18)
def _describe(word: str) -> tuple[str, bool, bool]:
    return concept_id(word) if word[0] not in "'’" else "", is_content_word(word), is_acronym(word)


def years_of(parses: pa.Table) -> NDArray[np.float64]:
    """From a column `year` that may stand beside the parses. NaN where it is not known."""
    years = parses["year"].to_numpy() if "year" in parses.column_names else np.full(len(parses), np.nan)
    return np.asarray(years, np.float64)


@dataclass(frozen=True)
class Matches:
    """Spans of words, and the row of each in the index where it was found."""

    firsts: Indices
    ends: Indices
    terms: Indices

    def only(self, kept: Mask | Indices) -> "Matches":
        return Matches(self.firsts[kept], self.ends[kept], self.terms[kept])

    def joined(self, others: "Matches") -> "Matches":
        return Matches(*map(np.append, vars(self).values(), vars(others).values()))

    def holding(self, inner: "Matches") -> Indices:
        """For each of those, the place of the span of these that holds it, or -1. These are in order, and apart."""
        places = self.firsts.searchsorted(inner.firsts, "right") - 1
        return np.where(inner.ends <= np.append(self.ends, 0)[places], places, -1)


@dataclass
class WordStream(TaggedWords):
    texts: int
    # Characters, like `starts`.
    ends: Indices
    # Within the text.
    sentence_numbers: Indices
    # Rows of word positions: an acronym, its long form's first word, and the word after its last.
    definitions: Indices
    # One for each text.
    years: NDArray[np.float64]

    @classmethod
    def from_parses(cls, parses: pa.Table) -> "WordStream":
        def flat(column: str, kind: type = np.int64) -> NDArray[Any]:
            return np.array(pc.list_flatten(parses[column]).to_numpy(), kind)

        def counts(column: str) -> Indices:
            return np.array(pc.list_value_length(parses[column]).to_numpy(), np.int64)

        encoded = pc.list_flatten(parses["words"]).combine_chunks().dictionary_encode()
        words = np.array(encoded.indices.to_numpy(), np.int64)
        word_counts, sentence_counts = counts("words"), counts("sentence_starts")
        rows = np.repeat(np.arange(len(parses)), word_counts)
        starts, numbers = flat("word_starts"), flat("word_sentences")
        definitions = np.column_stack([flat("acronyms"), flat("long_form_firsts"), flat("long_form_ends")])
        definitions += np.repeat(np.cumsum(word_counts) - word_counts, counts("acronyms"))[:, None]
        return cls(
            vocabulary=encoded.dictionary.to_pylist(),
            words=words,
            starts=starts,
            rows=rows,
            sentences=numbers + (np.cumsum(sentence_counts) - sentence_counts)[rows],
            in_title=numbers == 0,
            tags=flat("tags", np.uint8),
            places=flat("places", np.uint8),
            texts=len(parses),
            ends=starts + pc.utf8_length(encoded.dictionary).to_numpy()[words],
            sentence_numbers=numbers,
            definitions=definitions,
            years=years_of(parses),
        )

    @cached_property
    def _descriptions(self) -> list[tuple[str, bool, bool]]:
        return list(map(_describe, self.vocabulary))

    @cached_property
    def vocabulary_ids(self) -> list[str]:
        return [word_id for word_id, _, _ in self._descriptions]

    @cached_property
    def is_content(self) -> Mask:
        return self.where([is_content for _, is_content, _ in self._descriptions])

    @cached_property
    def is_acronym(self) -> Mask:
        return self.where([acronym for _, _, acronym in self._descriptions])

    @cached_property
    def is_plural(self) -> Mask:
        pairs = zip(self.vocabulary, self.vocabulary_ids, strict=True)
        return self.where([word[-1] in "sS" and not word_id.endswith("s") for word, word_id in pairs])

    @cached_property
    def is_attached(self) -> Mask:
        """Suffixes and possessives, with which no term starts."""
        return self.where([word[0] in "-‐‑–'’" for word in self.vocabulary])

    @cached_property
    def in_capitals(self) -> Mask:
        """The words of sentences with no small letter, where capitals mean nothing."""
        has_small_letter = self.where([word != word.upper() for word in self.vocabulary])
        is_long = np.bincount(self.sentences, self.is_content) >= 2
        shouts: Mask = is_long & (np.bincount(self.sentences, has_small_letter) == 0)
        return shouts[self.sentences]

    @cached_property
    def _vocabulary_keys(self) -> tuple[Keys, Indices]:
        return keys_and_lengths(self.vocabulary_ids)

    @property
    def vocabulary_keys(self) -> Keys:
        return self._vocabulary_keys[0]

    @cached_property
    def keys(self) -> SpanKeys:
        keys, lengths = self._vocabulary_keys
        return SpanKeys(keys[self.words], lengths[self.words])

    def match(self, index: KeyIndex, within: Mask | None = None) -> Matches:
        """Every span whose key is known. Several words match whatever their tags, one only as a noun."""
        nominal = ((self.tags == Tag.NOUN) & (self.places != Place.OUTSIDE)) | (self.tags == Tag.GERUND)
        is_word = self.where([bool(word_id) for word_id in self.vocabulary_ids]) | (
            self.tags == Tag.POSSESSIVE
        )
        extends = np.append(is_word & continues_sentence(self.sentences), False)
        may_end = self.is_content & ~self.is_attached
        firsts = np.flatnonzero(may_end if within is None else may_end & within)
        found = []
        for length in range(1, LONGEST_PHRASE + 1):
            tried = firsts[nominal[firsts] if length == 1 else may_end[firsts + length - 1]]
            terms = index.find(self.keys(tried, tried + length))
            found.append(np.stack([tried, tried + length, terms])[:, terms >= 0])
            firsts = firsts[extends[firsts + length]]
        return Matches(*np.concatenate(found, axis=1))

    def spellings(self, firsts: Indices, ends: Indices) -> pa.Array:
        """The words of each span, joined as a writer would."""
        positions = span_positions(firsts, ends)
        spaced = [word if word[0] in "-‐‑–'’" else " " + word for word in self.vocabulary]
        words = pa.array(spaced, pa.string()).take(self.words[positions])
        offsets = np.concatenate([[0], np.cumsum(ends - firsts)])
        return pc.ascii_ltrim_whitespace(pc.binary_join(pa.ListArray.from_arrays(offsets, words), ""))


def english_streams(parses: Iterable[pa.Table]) -> Iterator[WordStream]:
    """One for each shard."""
    return (WordStream.from_parses(shard.filter(pc.equal(shard["language"], "en"))) for shard in parses)
