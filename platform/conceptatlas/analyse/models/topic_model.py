"""LDA over the phrases of a sample of the English papers."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from conceptatlas.analyse.models.samples import is_english, lots_of, share_with
from conceptatlas.analyse.phrase_counts import MENTION_COLUMNS, is_lesson, phrase_counts
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.errors import InputError
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.topics.bags import capped
from conceptatlas_ml.topics.lda import fit_topics, topics_for

# The documents that choose the phrases and seed the topics. The sampler sweeps a part of them.
MOST_WORDS = 12_000_000
# Fewer shared terms than this for each topic, and every phrase has to help.
TERMS_PER_TOPIC = 8
# Lessons are long and alike, and would take over the topics. They have a part only beside fewer papers than this.
LEAST_PAPERS = 20


@dataclass(frozen=True)
class _Shard:
    mentions: Artifact
    # For each document.
    is_english: NDArray[np.bool_]
    is_sampled: NDArray[np.bool_]
    is_counted: NDArray[np.bool_]


def run(inputs: Inputs, settings: Settings) -> Outputs:
    in_english = list(map(is_english, inputs.each("parses")))
    papers = [
        own & ~is_lesson(shard) for own, shard in zip(in_english, inputs.each("documents"), strict=True)
    ]
    has_lessons = sum(int(own.sum()) for own in papers) < LEAST_PAPERS
    eligible = in_english if has_lessons else papers
    topics = settings["topics"] or topics_for(sum(int(own.sum()) for own in eligible))
    share = share_with(MOST_WORDS, inputs.each("parses"))
    sampled = [lots_of(shard, settings["seed"]) < share for shard in inputs.each("documents")]
    counted = map(np.logical_and, eligible, sampled)
    shards = list(map(_Shard, inputs.each("mentions"), in_english, sampled, counted))
    phrases = _vocabulary(shards, topics)
    if not len(phrases):
        raise InputError(
            "Cannot fit topics: no usable words are left once stop words are removed. "
            "Check with `conceptatlas inspect` that the titles and abstracts were read."
        )
    counts = csr_array(vstack([_bags(shard, phrases) for shard in shards]))
    fitted = fit_topics(counts, topics, settings["seed"], settings["library"])
    cells = fitted.counts.tocoo()
    outputs = {
        "phrases.parquet": pa.table({"id": phrases}),
        "counts.parquet": pa.table({"topic": cells.row, "phrase": cells.col, "count": cells.data}),
        "alpha.npy": fitted.alpha,
        "has_lessons.json": has_lessons,
    }
    if len(fitted.alpha) < settings["topics"]:
        outputs["warnings.json"] = [
            f"These documents fill only {len(fitted.alpha)} of the {topics} topics asked for."
        ]
    return outputs


def _bags(shard: _Shard, phrases: pa.Array) -> csr_array:
    table = shard.mentions.table("mentions", MENTION_COLUMNS)
    counts = phrase_counts(
        table.filter(shard.is_counted[table["row"].to_numpy()]), phrases, len(shard.is_counted)
    )
    return capped(counts[np.flatnonzero(shard.is_counted)])


def _uses(shard: _Shard) -> pa.Table:
    """For each concept: its counted documents, its top termhood there, its foreign uses less its English."""
    table = shard.mentions.table("mentions", ["row", "concept", "termhood"])
    table = table.filter(shard.is_sampled[table["row"].to_numpy()])
    coded, rows = table["concept"].combine_chunks().dictionary_encode(), table["row"].to_numpy()
    concepts, size, is_counted = coded.indices.to_numpy(), len(coded.dictionary), shard.is_counted[rows]
    users = csr_array((is_counted, (concepts, rows)), shape=(size, len(shard.is_counted)))
    termhood = np.zeros(size, np.float32)
    np.maximum.at(termhood, concepts, table["termhood"].to_numpy() * is_counted)
    surplus = np.bincount(concepts, np.where(shard.is_english, -1, 1)[rows], size).astype(np.int64)
    return pa.table(
        [coded.dictionary, users.sum(axis=1), termhood, surplus], ["id", "users", "termhood", "surplus"]
    )


def _vocabulary(shards: list[_Shard], topics: int) -> pa.Array:
    totals = (
        pa.concat_tables(map(_uses, shards))
        .group_by("id", use_threads=False)
        .aggregate([("users", "sum"), ("termhood", "max"), ("surplus", "sum")])
    )
    documents, users = sum(int(shard.is_counted.sum()) for shard in shards), totals["users_sum"].to_numpy()
    least_documents = 2 if documents < 3_000 else round(documents**0.5 / 50) + 2
    terms = totals["termhood_max"].to_numpy() >= IS_TERM
    chosen = terms & (users >= least_documents)
    if chosen.sum() < TERMS_PER_TOPIC * topics:
        chosen = terms if terms.any() else users > 0
    # Words of another language that a few English records hold too, as "pour les", would make a topic.
    # But where most papers are in other languages, so are most uses of every term.
    if np.concatenate([shard.is_english for shard in shards]).mean() > 0.5:
        chosen &= totals["surplus_sum"].to_numpy() <= 0
    return totals["id"].filter(chosen).combine_chunks().sort()
