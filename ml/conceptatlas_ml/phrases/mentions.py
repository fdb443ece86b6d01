"""Where each text mentions which concept."""

import re
from collections.abc import Sequence
from typing import Any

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
from conceptatlas_ml.phrases.ids import IS_TERM, KINDS, OTHER_SENSE, concept_id
from conceptatlas_ml.phrases.kinds import kind_chances, kind_cues
from conceptatlas_ml.phrases.language import is_function_word_anywhere
from conceptatlas_ml.phrases.lexicon import KnownPhrases, Lexicon
from conceptatlas_ml.phrases.other_languages import trusted_mentions
from conceptatlas_ml.phrases.shrinking import shrunk
from conceptatlas_ml.phrases.stream import Matches, WordStream, years_of
from conceptatlas_ml.phrases.tags import Place, Tag
from conceptatlas_ml.phrases.tokens import Indices, Mask
from conceptatlas_ml.phrases.tracking import without_filler

MENTION_SCHEMA = pa.schema(
    {
        "row": pa.int32(),
        "concept": pa.string(),
        "spelling": pa.string(),
        "sentence": pa.int32(),
        "start": pa.int32(),
        "end": pa.int32(),
        "nested": pa.bool_(),
        # 0 for words that are no use of the concept, though they spell it.
        "termhood": pa.float32(),
        # A place in KINDS.
        "kind": pa.uint8(),
        "word_class": pa.string(),
    }
)
_BATCH_ROWS = 8192
_STRONG_TERM = 0.7
_NOUN_LIKE = 0.3
# The termhood of a name's other senses. Only an earlier one may stand in a map.
_ORDINARY_WORD, _EARLIER_SENSE = 0.1, 0.46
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
    years = years_of(parses)
    for start in range(0, len(parses), _BATCH_ROWS):
        stream = lexicon.acronyms.expand(WordStream.from_parses(parses[start : start + _BATCH_ROWS]))
        stream.rows, stream.years = stream.rows + start, years
        phrases, nested = _phrases_and_nested_terms(stream, lexicon.known)
        tables.append(_nouns(stream, phrases, nested, texts, lexicon))
        if all_kinds:
            tables += [
                _table(stream, words, texts, *_ids(stream, words, lexicon.known), word_class)
                for word_class, words in _others(stream, phrases)
            ]
    mentions = _without_foreign_function_words(pa.concat_tables(tables), parses)
    if "pronouns" in parses.column_names:
        mentions = with_lemmas_and_pronouns(mentions, parses)
    order = [("row", "ascending"), ("start", "ascending"), ("nested", "ascending"), ("end", "descending")]
    return trusted_mentions(mentions.sort_by(order), parses["language"], lexicon)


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

    phrases = shrunk(stream, phrases, matches, known)

    owner = phrases.holding(matches)
    is_shorter = matches.ends - matches.firsts < np.append(phrases.ends - phrases.firsts, 0)[owner]
    nested = matches.only(is_shorter & known.is_nestable[matches.terms])
    # "Speech recognition" is no second use inside "automatic speech recognition", where the two are one concept.
    every = phrases.joined(nested)
    concepts = np.where(every.terms < 0, -1, known.concepts[every.terms])
    keys = phrases.holding(every) * (len(known.concepts) + 1) + concepts
    longest_first = np.argsort(every.firsts - every.ends, kind="stable")
    kept = np.sort(longest_first[np.unique(keys[longest_first], return_index=True)[1]])
    return phrases, every.only(kept[len(phrases.ends) :])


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


def _ids(stream: WordStream, spans: Matches, known: KnownPhrases) -> tuple[list[str], Indices]:
    """Some ids, and each span's place among them. Those that the lexicon knows come first."""
    is_unknown = spans.terms < 0
    unknown = stream.spellings(spans.firsts[is_unknown], spans.ends[is_unknown]).dictionary_encode()
    terms, places = np.unique(spans.terms, return_inverse=True)
    places[is_unknown] = len(terms) + unknown.indices.to_numpy()
    ids: list[str] = known.ids.take(terms.clip(min=0)).to_pylist()
    return ids + [concept_id(spelling) for spelling in unknown.dictionary.to_pylist()], places


def _nouns(
    stream: WordStream, phrases: Matches, nested: Matches, texts: Sequence[str], lexicon: Lexicon
) -> pa.Table:
    known, spans = lexicon.known, phrases.joined(nested)
    ids, places = _ids(stream, spans, known)
    termhood, kinds = known.termhood[spans.terms], known.kind[spans.terms]
    new = spans.only(is_new := spans.terms < 0)
    new_places, which = np.unique(places[is_new], return_inverse=True)
    new_ids = [ids[place] for place in new_places.tolist()]
    termhood[is_new] = lexicon.termhood(new_ids)[which]
    has_capital = stream.where([word != word.lower() for word in stream.vocabulary])
    names = np.zeros(len(new_ids), np.bool_)
    names[which] = (new.ends - new.firsts == 1) & stream.is_acronym[new.firsts]
    cues = kind_cues(stream, new.firsts, new.ends)
    kinds[is_new] = kind_chances(new_ids, names, cues, np.ones(len(which), np.int64), which).argmax(axis=1)

    # What each paper does with each concept.
    rows, firsts = stream.rows[spans.firsts], spans.firsts
    uses = np.unique(rows * len(known.concepts) + known.concepts[spans.terms], return_inverse=True)[1]

    def in_the_paper(marked: Mask) -> Indices:
        return np.bincount(uses, marked).astype(np.int64)[uses]

    is_cased = np.array(
        [text.partition("\n")[2] != text.partition("\n")[2].lower() for text in texts], np.bool_
    )
    is_word = (
        known.has_capitals[spans.terms] & is_cased[rows] & (in_the_paper(stream.is_acronym[firsts]) == 0)
    )
    is_word &= in_the_paper(~has_capital[firsts] & ~stream.in_title[firsts]) > 0
    is_other = is_word | (stream.years[rows] < known.since[spans.terms])
    stands_in_a_term = np.append(np.zeros(len(phrases.ends)), termhood[phrases.holding(nested)]) >= IS_TERM
    is_passing = known.is_everyday[spans.terms] & ~stream.in_title[firsts] & ~stands_in_a_term
    is_passing &= in_the_paper(np.ones(len(uses), np.bool_)) == 1
    termhood[is_other] = np.where(is_word, _ORDINARY_WORD, _EARLIER_SENSE)[is_other]
    termhood[is_passing] = 0
    others, which = np.unique(places[is_other], return_inverse=True)
    places[is_other] = len(ids) + which
    ids += [concept_id(ids[place] + OTHER_SENSE) for place in others.tolist()]
    is_nested = np.arange(len(places)) >= len(phrases.ends)
    return _table(stream, spans, texts, ids, places, "noun", nested=is_nested, termhood=termhood, kind=kinds)


def _table(
    stream: WordStream,
    spans: Matches,
    texts: Sequence[str],
    ids: list[str],
    places: Indices,
    word_class: str,
    **more: Any,
) -> pa.Table:
    rows, starts, ends = stream.rows[spans.firsts], stream.starts[spans.firsts], stream.ends[spans.ends - 1]
    columns = {
        "row": rows,
        "concept": pa.array(ids, pa.string()).take(places),
        "spelling": [
            texts[row][a:b] for row, a, b in zip(rows.tolist(), starts.tolist(), ends.tolist(), strict=True)
        ],
        "sentence": stream.sentence_numbers[spans.firsts],
        "start": starts,
        "end": ends,
        "nested": np.zeros(len(rows), np.bool_),
        "termhood": np.zeros(len(rows)),
        "kind": np.full(len(rows), KINDS.index("other")),
        "word_class": pa.repeat(word_class, len(rows)),
    }
    return pa.table(columns | more).cast(MENTION_SCHEMA)
