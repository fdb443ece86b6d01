"""Counting how a corpus uses its phrases."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from conceptatlas_ml.phrases.background import Background, Values
from conceptatlas_ml.phrases.candidates import (
    LONGEST_PHRASE,
    continues_sentence,
    following,
    phrase_spans,
    previous,
)
from conceptatlas_ml.phrases.company import Company
from conceptatlas_ml.phrases.keys import KeyIndex, Keys
from conceptatlas_ml.phrases.kinds import CUES, kind_cues
from conceptatlas_ml.phrases.stream import Matches, WordStream
from conceptatlas_ml.phrases.tags import Place, Tag, word_set
from conceptatlas_ml.phrases.tokens import Indices, Mask

_LINKS = word_set("of to 's ’s")
# In a corpus with more candidates than this, one that is never repeated is not worth counting.
_SMALL_CORPUS = 200_000
_DIMENSIONS = 128
# Papers' vectors are rounded to whole numbers, so that their sums do not depend on the sharding.
_VECTOR_LENGTH = 200

COUNTS = (
    "uses",
    "documents",
    # Uses as a whole phrase, leading filler aside; inside one phrase; not as an acronym.
    "alone",
    "unbroken",
    "spelled_out",
    # Uses that a number follows, as in "Table 2".
    "numbered",
    # Papers with the term as a whole phrase in the title.
    "titles",
    # Among papers that have more than a title: those that use it, use it twice, and have it in the title.
    "full_documents",
    "repeated",
    "titled",
    # Uses below the title: all; whole, singular and with no article; with capitals.
    "body_uses",
    "bare",
    "capitalised",
)


@dataclass(frozen=True)
class Candidates:
    keys: Keys
    # How often each was found as a phrase.
    uses: Indices
    # The nouns, and the number of papers that use each.
    nouns: Keys
    noun_documents: Indices
    documents: int


@dataclass(frozen=True)
class Usage:
    """For each candidate: the COUNTS, its topical focus, and its spellings."""

    counts: dict[str, Indices]
    # The mean cosine between two papers that use it, above that of any two papers.
    focus: Values
    # Columns: term, spelling, is_cased (its capitals are the writer's choice), count.
    spellings: pa.Table
    company: Company
    # Candidates by the cues to their kind, summed over their uses.
    kind_cues: Indices
    documents: int
    full_documents: int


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


def _nouns_by_row(stream: WordStream) -> tuple[Indices, Keys]:
    """Each distinct pair of a row and a noun."""
    keys, numbers = np.unique(stream.vocabulary_keys, return_inverse=True)
    is_noun = (stream.tags == Tag.NOUN) & (stream.places != Place.OUTSIDE)
    pairs, _ = _distinct(stream.rows[is_noun] * len(keys) + numbers[stream.words[is_noun]])
    return pairs // max(len(keys), 1), keys[pairs % max(len(keys), 1)]


def _distinct(values: Indices) -> tuple[Indices, Indices]:
    return np.unique(values, return_counts=True)


def find_candidates(streams: Iterable[WordStream], background: Background, always: Keys) -> Candidates:
    phrases, nouns, documents = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint64)], 0
    for stream in streams:
        phrases.append(stream.keys(*_candidate_spans(stream, background)))
        nouns.append(_nouns_by_row(stream)[1])
        documents += stream.texts
    keys, uses = np.unique(np.concatenate(phrases), return_counts=True)
    noun_keys, noun_documents = np.unique(np.concatenate(nouns), return_counts=True)
    repeated = keys[uses >= (1 if uses.sum() < _SMALL_CORPUS else 2)]
    tracked, _ = np.unique(
        np.concatenate([repeated, noun_keys[noun_documents >= 2], always]), return_counts=True
    )
    return Candidates(
        tracked, np.append(uses, 0)[KeyIndex(keys).find(tracked)], noun_keys, noun_documents, documents
    )


def _paper_vectors(stream: WordStream, candidates: Candidates) -> NDArray[np.int32]:
    """A random projection of each paper's nouns, weighted by their rarity."""
    rows, keys = _nouns_by_row(stream)
    nouns, columns = np.unique(keys, return_inverse=True)
    documents = candidates.noun_documents[np.searchsorted(candidates.nouns, nouns)]
    weights = np.round(4 * np.log(candidates.documents / documents)).astype(np.int32) * (documents > 1)
    mixed = nouns[:, None] * np.array([0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xD6E8FEB86659FD93)
    mixed ^= mixed >> np.uint64(32)
    signs = 2 * np.unpackbits(mixed.astype("<u8").view(np.uint8), axis=1).astype(np.int32) - 1
    sums = sparse.csr_array((weights[columns], (rows, columns)), (stream.texts, len(nouns))) @ signs
    lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1)
    vectors: NDArray[np.int32] = np.round(_VECTOR_LENGTH * sums / lengths).astype(np.int32)
    return vectors


def _marks(stream: WordStream, matches: Matches, background: Background) -> dict[str, Mask]:
    """What is true of each match."""
    first, last = matches.firsts, matches.ends - 1
    phrase_firsts, phrase_ends = phrase_spans(stream.places)
    trimmed = without_filler(
        stream, phrase_firsts, phrase_ends, background, np.zeros(len(stream.words), np.bool_)
    )
    phrase = np.maximum(np.cumsum(stream.places == Place.FIRST) - 1, 0)[first]
    phrase_first, phrase_end, core = (np.append(a, 0)[phrase] for a in (phrase_firsts, phrase_ends, trimmed))
    unbroken = (stream.places[first] != Place.OUTSIDE) & (matches.ends <= phrase_end)
    is_head = unbroken & (matches.ends == phrase_end)
    alone = is_head & (first <= core)
    is_expanded = stream.where([" " in word for word in stream.vocabulary])
    in_body = ~stream.in_title[first]
    has_article = previous(np.isin(stream.tags, (Tag.DETERMINER, Tag.NUMBER, Tag.POSSESSIVE)))
    is_cased = ~stream.in_title & ~stream.in_capitals
    has_capital = stream.where([word != word.lower() for word in stream.vocabulary])
    opens_sentence = ~continues_sentence(stream.sentences) & stream.where(
        [w[1:].islower() for w in stream.vocabulary]
    )
    return {
        "uses": np.ones(len(first), np.bool_),
        "alone": alone,
        "unbroken": unbroken,
        "body_uses": in_body,
        "numbered": following(stream.where([word.isdigit() for word in stream.vocabulary]))[last],
        "spelled_out": ~is_expanded[first] & ~is_expanded[last],
        "bare": in_body & alone & (first == phrase_first) & ~has_article[first] & ~stream.is_plural[last],
        "capitalised": (is_cased & has_capital & ~opens_sentence)[first],
        "is_cased": (is_cased & ~opens_sentence)[first],
    }


def count_usage(
    streams: Iterable[WordStream], candidates: Candidates, background: Background, merged_into: Indices
) -> Usage:
    """`merged_into` gives, for each candidate, the candidate that its uses count for."""
    index, size = KeyIndex(candidates.keys), len(candidates.keys)
    counts = {name: np.zeros(size, np.int64) for name in COUNTS}
    vector_sums, vector_total = np.zeros((size, _DIMENSIONS), np.int32), np.zeros(_DIMENSIONS, np.int64)
    squares, full_documents, spellings = np.zeros(size), 0, []
    companies, cues = [], np.zeros((size, CUES), np.int64)
    for stream in streams:
        matches = stream.match(index)
        terms = merged_into[matches.terms]
        marks = _marks(stream, matches, background)
        spellings.append(_count_spellings(stream, matches, marks.pop("is_cased")))
        for name, marked in marks.items():
            counts[name] += np.bincount(terms[marked], minlength=size)

        companies.append(Company.of(stream, replace(matches, terms=terms), marks["alone"], size))
        by_term = sparse.csc_array(
            (np.ones(len(terms), np.int64), terms, np.arange(len(terms) + 1)), (size, len(terms))
        )
        cues += by_term @ kind_cues(stream, matches.firsts, matches.ends)
        is_full = np.bincount(stream.rows[~stream.in_title], minlength=stream.texts) > 0
        full_documents += int(is_full.sum())
        pairs, pair_of, uses = np.unique(
            terms * stream.texts + stream.rows[matches.firsts], return_inverse=True, return_counts=True
        )
        pair_terms, pair_rows = np.divmod(pairs, stream.texts)
        in_title = stream.in_title[matches.firsts]
        by_paper = {
            "documents": uses > 0,
            "titles": np.bincount(pair_of, in_title & marks["alone"]) > 0,
            "full_documents": is_full[pair_rows],
            "repeated": is_full[pair_rows] & (uses > 1),
            "titled": is_full[pair_rows] & (np.bincount(pair_of, in_title) > 0),
        }
        for name, marked in by_paper.items():
            counts[name] += np.bincount(pair_terms[marked], minlength=size)

        vectors = _paper_vectors(stream, candidates)
        used, row_of = np.unique(pair_terms, return_inverse=True)
        members = sparse.csr_array(
            (np.ones(len(pairs), np.int32), (row_of, pair_rows)), (len(used), stream.texts)
        )
        vector_sums[used] += members @ vectors
        squares[used] += members @ np.square(vectors).sum(axis=1)
        vector_total += vectors.sum(axis=0)

    pair_counts = np.maximum(counts["documents"] * (counts["documents"] - 1), 1)
    cosines = (np.einsum("ij,ij->i", vector_sums, vector_sums, dtype=np.int64) - squares) / pair_counts
    papers = candidates.documents
    baseline = (np.square(vector_total).sum() - papers * _VECTOR_LENGTH**2) / max(papers * (papers - 1), 1)
    focus = (cosines - max(baseline, 0)) / _VECTOR_LENGTH**2
    return Usage(
        counts,
        focus,
        _merge_spellings(spellings),
        Company.joined(companies, size),
        cues,
        papers,
        full_documents,
    )


_SPELLING_SCHEMA = pa.schema(
    {"term": pa.int64(), "spelling": pa.string(), "is_cased": pa.bool_(), "count": pa.int64()}
)


def _count_spellings(stream: WordStream, matches: Matches, is_cased: Mask) -> pa.Table:
    columns = [
        matches.terms,
        stream.spellings(matches.firsts, matches.ends),
        is_cased,
        np.ones(len(is_cased), np.int64),
    ]
    return _merge_spellings([pa.table(columns, schema=_SPELLING_SCHEMA)])


def _merge_spellings(tables: list[pa.Table]) -> pa.Table:
    together = pa.concat_tables([_SPELLING_SCHEMA.empty_table(), *tables])
    summed = together.group_by(["term", "spelling", "is_cased"], use_threads=False).aggregate(
        [("count", "sum")]
    )
    return summed.rename_columns({"count_sum": "count"}).select(_SPELLING_SCHEMA.names)
