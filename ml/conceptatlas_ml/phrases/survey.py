"""Three passes over a corpus: its acronyms, its candidate terms, and how it uses them."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_ml.phrases.acronyms import Acronyms, learn_senses
from conceptatlas_ml.phrases.background import Background, Values
from conceptatlas_ml.phrases.casing import without_title_case
from conceptatlas_ml.phrases.keys import KeyIndex, keys_of
from conceptatlas_ml.phrases.naming import natural_form, concept_id
from conceptatlas_ml.phrases.stream import WordStream
from conceptatlas_ml.phrases.termhood import Features, usage_features
from conceptatlas_ml.phrases.tokens import Indices
from conceptatlas_ml.phrases.usage import count_usage, find_candidates

_BATCH_WORDS = 1_000_000
# A spelling with less than this share of a term's uses is a slip.
_RARE_SPELLING = 0.01


@dataclass(frozen=True)
class Survey:
    """The phrases that two papers use or one defines. Lists and arrays have one entry for each."""

    ids: list[str]
    names: list[str]
    # Other ways to write it that have another id: "word net" for WordNet.
    variants: list[list[str]]
    counts: dict[str, Indices]
    defined: Indices
    # The largest share of its uses that one longer term takes.
    bound: Values
    features: Features
    acronyms: Acronyms
    documents: int


def english_streams(parses: Iterable[pa.Table]) -> Iterator[WordStream]:
    """The English rows, in batches of one size whatever the shards' sizes."""
    waiting: list[pa.Table] = []
    size = 0
    for shard in parses:
        english = shard.filter(pc.equal(shard["language"], "en"))
        start = 0
        for row, length in enumerate(pc.list_value_length(english["words"]).to_pylist(), 1):
            size += length
            if size >= _BATCH_WORDS:
                yield WordStream.from_parses(pa.concat_tables([*waiting, english[start:row]]))
                waiting, size, start = [], 0, row
        waiting.append(english[start:])
    if any(map(len, waiting)):
        yield WordStream.from_parses(pa.concat_tables(waiting))


def survey_corpus(parses: Iterable[pa.Table], background: Background) -> Survey:
    if iter(parses) is parses:
        parses = list(parses)
    acronyms = Acronyms(learn_senses(english_streams(parses)))
    shorts = keys_of([concept_id(sense.acronym) for sense in acronyms.senses])
    longs = keys_of([concept_id(sense.long_form) for sense in acronyms.senses])
    is_name = np.array([sense.is_name for sense in acronyms.senses], np.bool_)
    always = np.concatenate([longs, shorts[is_name], background.terms.keys])
    candidates = find_candidates(map(acronyms.expand, english_streams(parses)), background, always)

    index = KeyIndex(candidates.keys)
    merged_into = np.arange(len(candidates.keys))
    merged_into[index.find(longs[is_name])] = index.find(shorts[is_name])
    usage = count_usage(map(acronyms.expand, english_streams(parses)), candidates, background, merged_into)
    definitions = [sense.documents for sense in acronyms.senses]
    defined = np.bincount(merged_into[index.find(longs)], definitions, len(merged_into)).astype(np.int64)

    is_kept = usage.counts["documents"] >= np.where(defined > 0, 1, 2)
    named = sorted(_name_terms(usage.spellings.filter(is_kept[usage.spellings["term"].to_numpy()])))
    ids = [term_id for term_id, _, _, _ in named]
    rows = np.array([row for _, _, _, row in named], np.int64)
    counts = {name: values[rows] for name, values in usage.counts.items()}
    bound = _bound_shares(ids, counts["uses"])
    is_single = np.array(["-" not in term_id for term_id in ids], np.float64)
    return Survey(
        ids=ids,
        names=[name for _, name, _, _ in named],
        variants=[variants for _, _, variants, _ in named],
        counts=counts,
        defined=defined[rows],
        bound=bound,
        features=usage_features(usage, rows, is_single, defined[rows], bound),
        acronyms=acronyms,
        documents=usage.documents,
    )


def _name_terms(spellings: pa.Table) -> Iterator[tuple[str, str, list[str], int]]:
    """The id, the name, the variants and the row of each term."""
    spellings = spellings.sort_by("term")
    terms, starts = np.unique(spellings["term"].to_numpy(), return_index=True)
    written, is_cased, counts = (spellings[name].to_pylist() for name in ("spelling", "is_cased", "count"))
    bounds = [*starts.tolist(), len(spellings)]
    for term, start, end in zip(terms.tolist(), bounds, bounds[1:], strict=False):
        floor = _RARE_SPELLING * max(counts[start:end])
        common = [row for row in range(start, end) if counts[row] >= floor]
        cased = {written[row]: counts[row] for row in common if is_cased[row]}
        if sum(cased.values()) < 3:
            # Too few to tell a proper name from a writer's fondness for capitals.
            every: Counter[str] = Counter()
            for row in common:
                every[written[row]] += counts[row]
            name = without_title_case(natural_form(every))
        else:
            name = natural_form(cased)
        term_id = concept_id(name)
        wordings = [other for other in cased if other != name and cased[other] > 1]
        others = {concept_id(spelling): spelling for spelling in sorted(wordings)}
        yield term_id, name, [spelling for other, spelling in others.items() if other != term_id], term


def _bound_shares(ids: list[str], uses: Indices) -> Values:
    index = KeyIndex(keys_of(ids))
    in_one_longer = np.zeros(len(ids))
    for shorter in ([name.partition("-")[2] for name in ids], [name.rpartition("-")[0] for name in ids]):
        rows = index.find(keys_of(shorter))
        np.maximum.at(in_one_longer, rows[rows >= 0], uses[rows >= 0])
    return np.minimum(in_one_longer / uses, 1.0)
