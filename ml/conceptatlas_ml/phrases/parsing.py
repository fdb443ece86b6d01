"""From texts to parses: sentences, tagged words, candidate phrases and acronym definitions."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pyarrow as pa

from conceptatlas_ml.phrases import language
from conceptatlas_ml.phrases.candidates import (
    TaggedWords,
    candidate_places,
    continues_sentence,
    is_content_word,
    join_spans,
    previous,
    split_suffixes,
)
from conceptatlas_ml.phrases.definitions import definition_at
from conceptatlas_ml.phrases.tagger import shipped_tagger
from conceptatlas_ml.phrases.tags import Place, Tag, from_penn
from conceptatlas_ml.phrases.tokens import HAN, Indices, Mask, TokenizedText, tokenize

PARSE_SCHEMA = pa.schema(
    {
        "language": pa.string(),
        "sentence_starts": pa.list_(pa.int32()),
        "sentence_ends": pa.list_(pa.int32()),
        # One entry for each word. A word is a slice of the text.
        "words": pa.list_(pa.string()),
        "word_starts": pa.list_(pa.int32()),
        "word_sentences": pa.list_(pa.int32()),
        "tags": pa.list_(pa.uint8()),
        "places": pa.list_(pa.uint8()),
        # One entry for each acronym that the text defines, as positions among its words.
        "acronyms": pa.list_(pa.int32()),
        "long_form_firsts": pa.list_(pa.int32()),
        "long_form_ends": pa.list_(pa.int32()),
    }
)
_BATCH_CHARACTERS = 4_000_000
_ROUGH_PHRASE_LENGTH = 3


@dataclass(frozen=True)
class Annotation:
    """What another parser says about one text. Sentence 0 must be the title."""

    tokens: TokenizedText
    penn_tags: Sequence[str]
    # Flat noun phrases: the position of the first word, and of the word after the last.
    noun_phrases: Sequence[tuple[int, int]]


def parse_texts(texts: Sequence[str]) -> pa.Table:
    """One row of PARSE_SCHEMA for each text. A text's first line is its title."""
    tables, start, size = [], 0, 0
    for index, text in enumerate(texts, 1):
        size += len(text)
        if size >= _BATCH_CHARACTERS or index == len(texts):
            tokenized = [tokenize(text) for text in texts[start:index]]
            tables.append(_assemble(tokenized, tag_words(tokenized)))
            start, size = index, 0
    return pa.concat_tables(tables) if tables else PARSE_SCHEMA.empty_table()


def parses_from_annotations(annotations: Sequence[Annotation]) -> pa.Table:
    """The same rows as `parse_texts` gives, from another parser's words, tags and noun phrases."""
    tokenized = [annotation.tokens for annotation in annotations]
    words = _line_up(tokenized)
    words.tags[:] = [from_penn(tag) for annotation in annotations for tag in annotation.penn_tags]
    offset = 0
    for annotation in annotations:
        spans = np.array(annotation.noun_phrases, np.int64).reshape(-1, 2) + offset
        join_spans(words.places, spans[:, 0], spans[:, 1])
        offset += len(annotation.tokens.words)
    return _assemble(tokenized, words)


def tag_words(texts: Sequence[TokenizedText]) -> TaggedWords:
    """The shipped tagger's parts of speech and noun phrases."""
    words = _line_up(texts)
    words.tags, words.places = shipped_tagger().tag(
        words.vocabulary, words.words, words.sentences, words.in_title
    )
    return words


def _line_up(texts: Sequence[TokenizedText]) -> TaggedWords:
    all_words = list(chain.from_iterable(text.words for text in texts))
    index = {word: number for number, word in enumerate(dict.fromkeys(all_words))}
    words = np.fromiter(map(index.__getitem__, all_words), np.int64, len(all_words))
    rows = np.repeat(np.arange(len(texts)), np.array([len(text.words) for text in texts], np.int64))
    starts = np.concatenate([np.zeros(0, np.int64), *(text.word_starts for text in texts)])
    sentence_keys = [(row << 32) + start for row, text in enumerate(texts) for start in text.sentence_starts]
    sentences = np.searchsorted(sentence_keys, (rows << 32) + starts, side="right") - 1
    in_title = sentences == _first_sentences(texts)[rows]
    blank = np.zeros(len(words), np.uint8)
    return TaggedWords(list(index), words, starts, rows, sentences, in_title, blank, blank.copy())


def _first_sentences(texts: Sequence[TokenizedText]) -> Indices:
    """The number of each text's title among all the sentences, and then their total."""
    return np.cumsum([0, *(len(text.sentence_starts) for text in texts)])


def _assemble(texts: Sequence[TokenizedText], words: TaggedWords) -> pa.Table:
    first_sentences = _first_sentences(texts)
    languages = [language.languages_of(text) for text in texts]
    is_foreign = np.array([each for _, own in languages for each in own], np.bool_)[words.sentences]
    words.places = candidate_places(words)
    if is_foreign.any():
        _mark_rough_phrases(words, is_foreign)
    words = split_suffixes(words)
    definitions = _mark_definitions(words)

    offsets = np.searchsorted(words.rows, np.arange(len(texts) + 1))
    # Lone surrogates cannot be stored. Each becomes one question mark, so offsets hold.
    vocabulary = pa.array([word.encode(errors="replace") for word in words.vocabulary], pa.string())
    by_word = (
        vocabulary.take(words.words),
        words.starts.astype(np.int32),
        (words.sentences - first_sentences[words.rows]).astype(np.int32),
        words.tags,
        words.places,
    )
    defining_rows = words.rows[definitions[:, 0]]
    by_definition = (definitions - offsets[defining_rows, None]).astype(np.int32).T
    definition_offsets = np.searchsorted(defining_rows, np.arange(len(texts) + 1))
    columns = [
        [code for code, _ in languages],
        [text.sentence_starts for text in texts],
        [text.sentence_ends for text in texts],
        *(pa.ListArray.from_arrays(offsets, values) for values in by_word),
        *(pa.ListArray.from_arrays(definition_offsets, values) for values in by_definition),
    ]
    return pa.table(dict(zip(PARSE_SCHEMA.names, columns, strict=True)), PARSE_SCHEMA)


def _mark_rough_phrases(words: TaggedWords, is_foreign: Mask) -> None:
    """With no tagger for the language, a phrase is a short run of content words."""
    content = np.zeros(len(words.vocabulary), np.bool_)
    unspaced = np.zeros(len(words.vocabulary), np.bool_)
    for index in np.unique(words.words[is_foreign]):
        word = words.vocabulary[index]
        content[index] = (
            len(word) > 1 and is_content_word(word) and not language.is_function_word_anywhere(word)
        )
        unspaced[index] = "\u3040" <= word[0] <= HAN[-1]
    member = content[words.words] & is_foreign
    joinable = member & ~unspaced[words.words]
    joined = joinable & previous(joinable) & continues_sentence(words.sentences)
    positions = np.arange(len(joined))
    joined &= (positions - np.maximum.accumulate(np.where(joined, 0, positions))) % _ROUGH_PHRASE_LENGTH != 0
    words.tags[is_foreign] = np.where(member, Tag.NOUN, Tag.OTHER)[is_foreign]
    words.places[is_foreign] = np.where(joined, Place.INSIDE, np.where(member, Place.FIRST, Place.OUTSIDE))[
        is_foreign
    ]


def _mark_definitions(words: TaggedWords) -> Indices:
    """Make each long form part of one phrase, and drop the acronym beside it. Gives (short, first, end) rows."""
    brackets = np.flatnonzero(words.where([word in "(（" for word in words.vocabulary]))
    sentences = words.sentences[brackets]
    firsts = np.maximum(brackets - 10, np.searchsorted(words.sentences, sentences))
    ends = np.minimum(brackets + 12, np.searchsorted(words.sentences, sentences, side="right"))
    found = []
    for bracket, first, end in zip(brackets.tolist(), firsts.tolist(), ends.tolist(), strict=True):
        nearby = [words.vocabulary[index] for index in words.words[first:end].tolist()]
        if definition := definition_at(nearby, bracket - first):
            found.append([first + position for position in definition])
    definitions = np.array(found, np.int64).reshape(-1, 3)
    shorts = definitions[:, 0]
    words.places[shorts[words.places[shorts] == Place.FIRST]] = Place.OUTSIDE
    join_spans(words.places, definitions[:, 1], definitions[:, 2])
    words.tags[definitions[:, 2] - 1] = Tag.NOUN
    return definitions
