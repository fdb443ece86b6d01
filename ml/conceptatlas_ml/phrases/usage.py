"""Counting how a corpus uses its phrases: a tally for each shard, and their sum."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from conceptatlas_ml.phrases.background import Background, Values
from conceptatlas_ml.phrases.candidates import continues_sentence, following, phrase_spans, previous
from conceptatlas_ml.phrases.company import Company, listed_pairs
from conceptatlas_ml.phrases.kinds import CUES, kind_cues
from conceptatlas_ml.phrases.stream import Matches, WordStream
from conceptatlas_ml.phrases.tags import Place, Tag
from conceptatlas_ml.phrases.tokens import Indices, Mask
from conceptatlas_ml.phrases.tracking import Tracked, nouns_by_row, without_filler

# Tables whose `term`, `terms`, `first` and `second` are rows of the tracked phrases.
Tally = Mapping[str, pa.Table]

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
_CUES = tuple(f"cue{number}" for number in range(CUES))
_SPELLING = ("term", "spelling", "is_cased")
_MOST_SPELLINGS_UNMERGED = 1_000_000


@dataclass(frozen=True)
class Usage:
    """For each tracked phrase: the COUNTS, its topical focus, and its spellings."""

    counts: dict[str, Indices]
    # The mean cosine between two papers that use it, above that of any two papers.
    focus: Values
    # Columns: term, spelling, is_cased (its capitals are the writer's choice), count.
    spellings: pa.Table
    company: Company
    # Phrases by the cues to their kind, summed over their uses.
    kind_cues: Indices
    documents: int


def _paper_vectors(stream: WordStream, tracked: Tracked) -> NDArray[np.int16]:
    """A random projection of each paper's nouns, weighted by their rarity."""
    rows, keys = nouns_by_row(stream)
    nouns, columns = np.unique(keys, return_inverse=True)
    weights = tracked.nouns["weight"].to_numpy()[tracked.nouns["key"].to_numpy().searchsorted(nouns)]
    mixed = nouns[:, None] * np.array([0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xD6E8FEB86659FD93)
    mixed ^= mixed >> np.uint64(32)
    signs = 2 * np.unpackbits(mixed.astype("<u8").view(np.uint8), axis=1).astype(np.int32) - 1
    sums = sparse.csr_array((weights[columns], (rows, columns)), (stream.texts, len(nouns))) @ signs
    lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1)
    vectors: NDArray[np.int16] = np.round(_VECTOR_LENGTH * sums / lengths).astype(np.int16)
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


def tally_of(stream: WordStream, tracked: Tracked, background: Background) -> Tally:
    stream = tracked.acronyms.expand(stream)
    written = stream.match(tracked.index)
    matches = replace(written, terms=tracked.phrases["counts_for"].to_numpy()[written.terms])
    marks = _marks(stream, matches, background)
    spellings = (written.terms, stream.spellings(written.firsts, written.ends), marks.pop("is_cased"))

    pairs, pair_of, uses = np.unique(
        matches.terms * stream.texts + stream.rows[matches.firsts], return_inverse=True, return_counts=True
    )
    pair_terms, pair_rows = np.divmod(pairs, max(stream.texts, 1))
    used, place_of_pair = np.unique(pair_terms, return_inverse=True)
    places, in_title = place_of_pair[pair_of], stream.in_title[matches.firsts]
    is_full = (np.bincount(stream.rows[~stream.in_title], minlength=stream.texts) > 0)[pair_rows]
    by_paper = {
        "documents": uses > 0,
        "titles": np.bincount(pair_of, in_title & marks["alone"]) > 0,
        "full_documents": is_full,
        "repeated": is_full & (uses > 1),
        "titled": is_full & (np.bincount(pair_of, in_title) > 0),
    }
    by_use = marks | dict(zip(_CUES, kind_cues(stream, matches.firsts, matches.ends).T, strict=True))
    counts = {name: np.bincount(places, values) for name, values in by_use.items()}
    counts |= {name: np.bincount(place_of_pair, values) for name, values in by_paper.items()}

    by_row = np.argsort(pair_rows, kind="stable")
    offsets = pair_rows[by_row].searchsorted(np.arange(stream.texts + 1))
    papers = {
        "year": stream.years,
        "terms": pa.ListArray.from_arrays(offsets, pair_terms[by_row].astype(np.int32)),
        "vector": pa.FixedSizeListArray.from_arrays(_paper_vectors(stream, tracked).ravel(), _DIMENSIONS),
    }
    return {
        "counts": pa.table({name: each.astype(np.int32) for name, each in (counts | {"term": used}).items()}),
        "spellings": _summed([pa.table([*spellings, np.ones(len(places), np.int64)], [*_SPELLING, "count"])]),
        "papers": pa.table(papers),
        "listed": pa.table(list(listed_pairs(stream, matches.only(marks["alone"]))), ["first", "second"]),
    }


def total_usage(tallies: Iterable[Tally], size: int) -> Usage:
    """Of one or more tallies, in any order. `size` is the number of tracked phrases."""
    counts = {name: np.zeros(size, np.int64) for name in (*COUNTS, *_CUES)}
    spellings, papers, listed = [], [], []
    for tally in tallies:
        terms = tally["counts"]["term"].to_numpy().astype(np.int64)
        for name, total in counts.items():
            total[terms] += tally["counts"][name].to_numpy()
        papers.append(tally["papers"])
        listed.append(tally["listed"])
        spellings.append(tally["spellings"])
        if sum(map(len, spellings[1:])) > _MOST_SPELLINGS_UNMERGED:
            spellings = [_summed(spellings)]
    every = pa.concat_tables(papers)
    company = Company.of(every["terms"], every["year"].to_numpy(), pa.concat_tables(listed), size)
    vectors = pc.list_flatten(every["vector"]).to_numpy().reshape(-1, _DIMENSIONS)
    cues = np.column_stack([counts.pop(name) for name in _CUES])
    focus = _focus(company.papers, vectors, counts["documents"])
    return Usage(counts, focus, _summed(spellings), company, cues, len(every))


def _focus(papers: sparse.csr_array, vectors: NDArray[np.int16], documents: Indices) -> Values:
    members = papers.T.astype(np.int32)
    products = -(members @ np.einsum("ij,ij->i", vectors, vectors, dtype=np.int64))
    for some in np.split(vectors, 8, axis=1):  # All dimensions at once would take 512 bytes for each phrase.
        sums = members @ some.astype(np.int32)
        products += np.einsum("ij,ij->i", sums, sums, dtype=np.int64)
    count, total = len(vectors), vectors.sum(axis=0, dtype=np.int64)
    baseline = (np.square(total).sum() - count * _VECTOR_LENGTH**2) / max(count * (count - 1), 1)
    cosines = products / np.maximum(documents * (documents - 1), 1)
    return np.asarray((cosines - max(baseline, 0)) / _VECTOR_LENGTH**2)


def _summed(spellings: list[pa.Table]) -> pa.Table:
    summed = pa.concat_tables(spellings).group_by(_SPELLING, use_threads=False).aggregate([("count", "sum")])
    return summed.rename_columns({"count_sum": "count"})
