"""Where each text mentions which concept."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.candidates import (
    LONGEST_PHRASE,
    continues_sentence,
    following,
    join_spans,
    phrase_spans,
    previous,
    span_positions,
)
from conceptatlas_ml.phrases.coreference import with_lemmas_and_pronouns
from conceptatlas_ml.phrases.ids import IS_TERM, concept_id
from conceptatlas_ml.phrases.language import is_function_word_anywhere
from conceptatlas_ml.phrases.lexicon import KnownPhrases, Lexicon
from conceptatlas_ml.phrases.stream import Matches, WordStream
from conceptatlas_ml.phrases.tags import Place, Tag
from conceptatlas_ml.phrases.tokens import Indices, Mask
from conceptatlas_ml.phrases.usage import without_filler

MENTION_SCHEMA = pa.schema(
    {
        "row": pa.int32(),
        "concept": pa.string(),
        "spelling": pa.string(),
        "sentence": pa.int32(),
        "start": pa.int32(),
        "end": pa.int32(),
        "nested": pa.bool_(),
        "termhood": pa.float32(),
        "kind": pa.string(),
    }
)
_BATCH_ROWS = 8192
_STRONG_TERM = 0.7
_NOUN_LIKE = 0.3
_OTHER_KINDS = {"verb": (Tag.VERB, Tag.GERUND, Tag.PARTICIPLE), "adjective": (Tag.ADJECTIVE,)}


def find_mentions(
    parses: pa.Table, texts: Sequence[str], lexicon: Lexicon, *, all_kinds: bool = False
) -> pa.Table:
    """Whole candidate phrases, which never overlap, and the known terms nested in them, by row and start.

    `all_kinds` adds the verbs and adjectives that stand outside those phrases.
    """
    if len(parses) != len(texts):
        raise ValueError(f"{len(parses)} parses were given for {len(texts)} texts.")
    tables = [MENTION_SCHEMA.empty_table()]
    for start in range(0, len(parses), _BATCH_ROWS):
        stream = lexicon.acronyms.expand(WordStream.from_parses(parses[start : start + _BATCH_ROWS]))
        stream.rows += start
        phrases, nested = _phrases_and_nested_terms(stream, lexicon.known)
        tables.append(_table(stream, phrases, texts, lexicon, "noun", nested=False))
        tables.append(_table(stream, nested, texts, lexicon, "noun", nested=True))
        if all_kinds:
            tables += [
                _table(stream, words, texts, lexicon, kind, nested=False)
                for kind, words in _others(stream, phrases)
            ]
    mentions = _without_foreign_function_words(pa.concat_tables(tables), parses)
    if "pronouns" in parses.column_names:
        mentions = with_lemmas_and_pronouns(mentions, parses)
    order = [("row", "ascending"), ("start", "ascending"), ("nested", "ascending"), ("end", "descending")]
    return mentions.sort_by(order)


def _without_foreign_function_words(mentions: pa.Table, parses: pa.Table) -> pa.Table:
    """French "de l'" can match a term of the lexicon, from a stray French line in an English paper."""
    is_foreign = parses["language"].to_numpy(zero_copy_only=False) != "en"
    suspects = np.flatnonzero(is_foreign[mentions["row"].to_numpy()])
    kept = np.ones(len(mentions), np.bool_)
    kept[suspects] = [
        spelling.isupper() or not all(map(is_function_word_anywhere, re.findall(r"\w+", spelling)))
        for spelling in mentions["spelling"].take(suspects).to_pylist()
    ]
    return mentions.filter(kept)


def _phrases_and_nested_terms(stream: WordStream, known: KnownPhrases) -> tuple[Matches, Matches]:
    matches = stream.match(known.index)
    _repair(stream, matches, known)
    firsts, ends = phrase_spans(stream.places)

    # "Large language model" keeps a word that is filler elsewhere.
    opens_term = np.zeros(len(stream.words), np.bool_)
    is_term = known.is_cohesive[matches.terms] & (matches.ends - matches.firsts > 1)
    opens_term[matches.firsts[is_term]] = True
    firsts = without_filler(stream, firsts, ends, shipped_background(), opens_term)
    ends = _without_empty_heads(stream, firsts, ends, known)
    phrases = Matches(firsts, ends, known.index.find(stream.keys(firsts, ends)))
    phrases = phrases.only(stream.keys(firsts, ends) != 0)

    owners = np.full(len(stream.words), -1)
    owners[span_positions(phrases.firsts, phrases.ends)] = np.repeat(
        np.arange(len(phrases.ends)), phrases.ends - phrases.firsts
    )
    owner = owners[matches.firsts]
    is_inside = (owner >= 0) & (owner == owners[matches.ends - 1])
    is_shorter = matches.ends - matches.firsts < np.append(phrases.ends - phrases.firsts, 0)[owner]
    return phrases, matches.only(is_inside & is_shorter & known.is_nestable[matches.terms])


def _repair(stream: WordStream, matches: Matches, known: KnownPhrases) -> None:
    """Make each cohesive term part of one phrase, wherever the tagger broke it or took it for a verb."""
    is_single = matches.ends - matches.firsts == 1
    has_object = following(np.isin(stream.tags, (Tag.DETERMINER, Tag.NUMBER)))[matches.ends - 1]
    is_verb = has_object & np.isin(stream.tags[matches.ends - 1], (Tag.VERB, Tag.GERUND))
    is_strong = known.termhood[matches.terms] >= _STRONG_TERM
    repaired = matches.only(known.is_cohesive[matches.terms] & ~is_verb & (is_strong | ~is_single))
    # A gerund that is a term and takes no object heads the phrase before it: "chain-of-thought prompting".
    at = matches.firsts
    is_head = is_single & (stream.tags[at] == Tag.GERUND) & (known.termhood[matches.terms] >= _NOUN_LIKE)
    is_head &= ~has_object & ~following(stream.places != Place.OUTSIDE)[at]
    is_head &= (
        previous((stream.places != Place.OUTSIDE) & ~stream.is_plural) & continues_sentence(stream.sentences)
    )[at]
    # In "question answering task", what the tagger took for the gerund's object is the phrase's head.
    last = repaired.ends - 1
    takes_head = (stream.tags[last] == Tag.GERUND) & (last > repaired.firsts)
    opens_with_noun = (stream.places == Place.FIRST) & (stream.tags == Tag.NOUN)
    takes_head &= following(opens_with_noun & continues_sentence(stream.sentences))[last]
    join_spans(stream.places, repaired.firsts, repaired.ends + takes_head)
    join_spans(stream.places, at[is_head] - 1, at[is_head] + 1)


def _without_empty_heads(stream: WordStream, firsts: Indices, ends: Indices, known: KnownPhrases) -> Indices:
    """The phrases' ends once "BERT model" and "BERT-based approach" have become "BERT"."""
    has_empty_head = shipped_background().of_words("is_empty_head", stream.vocabulary_keys) > 0
    candidates = np.flatnonzero(has_empty_head[stream.words[ends - 1]] & (ends - firsts > 1))
    first, end = firsts[candidates], ends[candidates]
    is_based = stream.where([word_id == "based" for word_id in stream.vocabulary_ids])
    stem_end = end - 1 - (is_based[end - 2] & (end - first > 2))
    whole = known.index.find(stream.keys(first, end))
    # The lexicon decides for the phrases that it knows, and their longest known ending for the others.
    drops = known.drops_head[whole]
    undecided = whole < 0
    for length in range(LONGEST_PHRASE, 0, -1):
        start = np.maximum(stem_end - length, first)
        ending = known.index.find(stream.keys(start, end))
        stem = known.index.find(stream.keys(start, stem_end))
        is_name = stream.is_acronym[start] & ~stream.in_capitals[start] & (stem_end - start == 1)
        is_long_term = (
            (known.termhood[stem] >= IS_TERM) & known.is_nestable[stem] & _is_long(stream, start, stem_end)
        )
        drops |= undecided & np.where(ending >= 0, known.drops_head[ending], is_long_term | is_name)
        undecided &= (ending < 0) & ~drops
    ends = ends.copy()
    ends[candidates[drops]] = stem_end[drops]
    return ends


def _is_long(stream: WordStream, firsts: Indices, ends: Indices) -> Mask:
    is_compound = np.array(["-" in word_id for word_id in stream.vocabulary_ids], np.bool_)
    is_long: Mask = (ends - firsts > 1) | is_compound[stream.words[firsts]]
    return is_long


def _others(stream: WordStream, phrases: Matches) -> list[tuple[str, Matches]]:
    is_free = stream.is_content & ~stream.is_attached
    is_free[span_positions(phrases.firsts, phrases.ends)] = False
    is_free &= (stream.places == Place.OUTSIDE) | (stream.tags == Tag.ADJECTIVE)
    positions = {
        kind: np.flatnonzero(is_free & np.isin(stream.tags, tags)) for kind, tags in _OTHER_KINDS.items()
    }
    return [(kind, Matches(at, at + 1, np.full(len(at), -1))) for kind, at in positions.items()]


def _table(
    stream: WordStream, spans: Matches, texts: Sequence[str], lexicon: Lexicon, kind: str, *, nested: bool
) -> pa.Table:
    known = lexicon.known
    is_unknown = spans.terms < 0
    unknown = stream.spellings(spans.firsts[is_unknown], spans.ends[is_unknown]).dictionary_encode()
    unknown_ids = [concept_id(spelling) for spelling in unknown.dictionary.to_pylist()]
    terms, concepts = np.unique(spans.terms, return_inverse=True)
    concepts[is_unknown] = len(terms) + unknown.indices.to_numpy()
    ids = [known.ids[term] for term in terms.tolist()] + unknown_ids
    unknown_termhood = lexicon.termhood(unknown_ids) if kind == "noun" else np.zeros(len(unknown_ids))
    termhood = np.concatenate([known.termhood[terms], unknown_termhood])

    rows, starts, ends = stream.rows[spans.firsts], stream.starts[spans.firsts], stream.ends[spans.ends - 1]
    places = zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
    columns = {
        "row": rows,
        "concept": pa.array(ids, pa.string()).take(concepts),
        "spelling": [texts[row][start:end] for row, start, end in places],
        "sentence": stream.sentence_numbers[spans.firsts],
        "start": starts,
        "end": ends,
        "nested": np.full(len(rows), nested),
        "termhood": termhood[concepts].astype(np.float32),
        "kind": pa.repeat(kind, len(rows)),
    }
    return pa.table(columns, MENTION_SCHEMA)
