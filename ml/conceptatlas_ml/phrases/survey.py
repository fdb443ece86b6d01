"""A corpus's candidate terms, each with its name and with how the corpus uses it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from conceptatlas_ml.phrases.acronyms import Acronyms
from conceptatlas_ml.phrases.background import Background, Values
from conceptatlas_ml.phrases.company import Company
from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.keys import KeyIndex, Keys, keys_of
from conceptatlas_ml.phrases.kinds import kind_chances
from conceptatlas_ml.phrases.meanings import words_held
from conceptatlas_ml.phrases.naming import is_name, natural_form, without_title_case
from conceptatlas_ml.phrases.parsing import PARSE_SCHEMA
from conceptatlas_ml.phrases.stream import english_streams
from conceptatlas_ml.phrases.tags import FUNCTION_WORDS
from conceptatlas_ml.phrases.termhood import Features, usage_features
from conceptatlas_ml.phrases.tokens import Indices, Mask
from conceptatlas_ml.phrases.tracking import Tracked, track_phrases
from conceptatlas_ml.phrases.usage import Tally, tally_of, total_usage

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
    # Whether its words belong together wherever they meet.
    is_cohesive: Mask
    # Whether it is hardly used but as a part of longer phrases: "neural machine", "Table" before its number.
    is_fragment: Mask
    features: Features
    company: Company
    kind_cues: Indices
    acronyms: Acronyms
    documents: int

    @cached_property
    def keys(self) -> Keys:
        return keys_of(self.ids)

    @cached_property
    def index(self) -> KeyIndex:
        return KeyIndex(self.keys)

    @cached_property
    def words(self) -> tuple[csr_array, list[str]]:
        return words_held(self.ids)

    @cached_property
    def is_word(self) -> Mask:
        return np.asarray(np.diff(self.words[0].indptr) == 1)

    @cached_property
    def is_name(self) -> Mask:
        return np.array(list(map(is_name, self.names)), np.bool_)

    @cached_property
    def kind_chances(self) -> Values:
        return kind_chances(self.ids, self.is_name, self.kind_cues, self.counts["uses"])


def survey_corpus(parses: Iterable[pa.Table], background: Background) -> Survey:
    shards = list(parses) or [PARSE_SCHEMA.empty_table()]
    tracked = track_phrases(shards, background)
    return surveyed(tracked, (tally_of(stream, tracked, background) for stream in english_streams(shards)))


def surveyed(tracked: Tracked, tallies: Iterable[Tally]) -> Survey:
    usage, defined = total_usage(tallies, len(tracked.phrases)), tracked.phrases["defined"].to_numpy()
    is_kept = usage.counts["documents"] >= np.where(defined > 0, 1, 2)
    named = sorted(_name_terms(usage.spellings.filter(is_kept[usage.spellings["term"].to_numpy()])))
    ids = [term_id for term_id, _, _, _ in named]
    rows = np.array([row for _, _, _, row in named], np.int64)
    counts = {name: values[rows] for name, values in usage.counts.items()}
    defined = defined[rows]
    is_cohesive = _is_cohesive(counts, defined)
    inside, cut_off = _within_longer_terms(ids, counts, is_cohesive)
    bound = np.minimum(inside / counts["uses"], 1.0)
    is_fragment = _is_fragment(counts, bound, cut_off, is_cohesive) & (defined < 0.1 * counts["documents"])
    is_fragment |= counts["numbered"] > 0.7 * counts["uses"] + 2
    is_single = np.array(["-" not in term_id for term_id in ids], np.float64)
    return Survey(
        ids=ids,
        names=[name for _, name, _, _ in named],
        variants=[variants for _, _, variants, _ in named],
        counts=counts,
        defined=defined,
        is_cohesive=is_cohesive & ~is_fragment,
        is_fragment=is_fragment,
        features=usage_features(usage, rows, is_single, defined, bound),
        company=usage.company.among(rows),
        kind_cues=usage.kind_cues[rows],
        acronyms=tracked.acronyms,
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


def _within_longer_terms(
    ids: list[str], counts: dict[str, Indices], is_cohesive: Mask
) -> tuple[Indices, Indices]:
    """Each term's uses in one longer term, and those in a cohesive one that the tagger cut in two."""
    index = KeyIndex(keys_of(ids))
    cut_uses = is_cohesive * (counts["uses"] - counts["unbroken"])
    inside, cut_off = np.zeros(len(ids), np.int64), np.zeros(len(ids), np.int64)
    words = [term_id.split("-") for term_id in ids]
    longer = np.flatnonzero([len(parts) > 1 for parts in words])
    # "Localization and mapping" is longer than either of its nouns by two words.
    linked = np.array([row for row in longer if not FUNCTION_WORDS.isdisjoint(words[row][1:-1])], np.int64)
    for rows, kept in (
        (longer, slice(1, None)),
        (longer, slice(-1)),
        (linked, slice(2, None)),
        (linked, slice(-2)),
    ):
        shorter = index.find(keys_of(["".join(words[row][kept]) for row in rows.tolist()]))
        np.maximum.at(inside, shorter[shorter >= 0], counts["spelled_out"][rows[shorter >= 0]])
        np.maximum.at(cut_off, shorter[shorter >= 0], cut_uses[rows[shorter >= 0]])
    return inside, cut_off


def _is_cohesive(counts: dict[str, Indices], defined: Indices) -> Mask:
    often_whole = (counts["alone"] >= 2) & (counts["unbroken"] >= 0.25 * counts["uses"])
    often_repeated = (counts["repeated"] >= 3) & (counts["repeated"] >= 0.3 * counts["full_documents"])
    is_cohesive: Mask = often_whole | often_repeated | (defined >= np.maximum(0.02 * counts["documents"], 1))
    return is_cohesive


def _is_fragment(counts: dict[str, Indices], bound: Values, cut_off: Indices, is_cohesive: Mask) -> Mask:
    alone = counts["alone"] / counts["uses"]
    is_broken = counts["unbroken"] < 0.25 * counts["uses"]
    is_part = ((bound > 0.7) & (alone - cut_off / counts["uses"] < 0.15)) | ((alone < 0.02) & ~is_broken)
    is_fragment: Mask = is_part | (is_broken & ~is_cohesive)
    return is_fragment
