"""LDA over the phrases of a sample of the English papers."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from conceptatlas.analyse.phrase_counts import MENTION_COLUMNS, is_english, is_lesson, phrase_counts
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.errors import InputError
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.topics.bags import capped
from conceptatlas_ml.topics.lda import fit_topics, topics_for

# Fewer shared terms than this for each topic, and every phrase has to help.
TERMS_PER_TOPIC = 8
# Lessons are long and alike, and would take over the topics. They have a part only beside fewer papers than this.
LEAST_PAPERS = 20

# Which documents of a shard count, and its mentions.
_Shard = tuple[NDArray[np.bool_], Artifact]


def run(inputs: Inputs, settings: Settings) -> Outputs:
    in_english = list(map(is_english, inputs.each("parses")))
    papers = [
        own & ~is_lesson(shard) for own, shard in zip(in_english, inputs.each("documents"), strict=True)
    ]
    has_lessons = sum(int(own.sum()) for own in papers) < LEAST_PAPERS
    shards = list(zip(in_english if has_lessons else papers, inputs.each("mentions"), strict=True))
    english = sum(int(counted.sum()) for counted, _ in shards)
    topics = settings["topics"] or topics_for(english)
    phrases = _vocabulary(shards, english, topics)
    phrases = phrases.filter(~_is_foreign(phrases, in_english, inputs.each("mentions")))
    if not len(phrases):
        raise InputError(
            "Cannot fit topics: no usable words are left once stop words are removed. "
            "Check with `conceptatlas inspect` that the titles and abstracts were read."
        )
    counts = csr_array(
        vstack([capped(phrase_counts(_counted(*shard), phrases, len(shard[0]))) for shard in shards])
    )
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


def _is_foreign(
    phrases: pa.Array, in_english: list[NDArray[np.bool_]], mentions: Sequence[Artifact]
) -> NDArray[np.bool_]:
    """Words of another language that a few English records hold too, as "pour les". They would make a topic."""
    surplus = np.zeros(len(phrases) + 1)
    for english, shard in zip(in_english, mentions, strict=True):
        table = shard.table("mentions", ["row", "concept"])
        places = pc.fill_null(pc.index_in(table["concept"], value_set=phrases), len(phrases)).to_numpy()
        surplus += np.bincount(places, np.where(english, -1, 1)[table["row"].to_numpy()], len(surplus))
    # Where most papers are in other languages, so are most uses of every term.
    return (surplus[:-1] > 0) & (2 * sum(map(np.sum, in_english)) > sum(map(len, in_english)))


def _counted(counted: NDArray[np.bool_], mentions: Artifact) -> pa.Table:
    table = mentions.table("mentions", MENTION_COLUMNS)
    return table.filter(counted[table["row"].to_numpy()])


def _vocabulary(shards: list[_Shard], documents: int, topics: int) -> pa.Array:
    per_shard = [
        _counted(*shard)
        .group_by("concept", use_threads=False)
        .aggregate([("row", "count_distinct"), ("termhood", "max")])
        for shard in shards
    ]
    totals = (
        pa.concat_tables(per_shard)
        .group_by("concept", use_threads=False)
        .aggregate([("row_count_distinct", "sum"), ("termhood_max", "max")])
    )
    least_documents = 2 if documents < 3_000 else round(documents**0.5 / 50) + 2
    shared = totals["row_count_distinct_sum"].to_numpy() >= least_documents
    terms = totals["termhood_max_max"].to_numpy() >= IS_TERM
    chosen = shared & terms
    if chosen.sum() < TERMS_PER_TOPIC * topics:
        chosen = terms if terms.any() else np.ones(len(terms), dtype=bool)
    phrases = totals["concept"].filter(chosen).combine_chunks()
    return phrases.take(pc.sort_indices(phrases))
