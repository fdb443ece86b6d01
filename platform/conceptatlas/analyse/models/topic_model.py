"""LDA over the phrases of a sample of the English documents."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from conceptatlas.analyse.phrase_counts import MENTION_COLUMNS, is_english, phrase_counts
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.errors import InputError
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.topics.bags import capped
from conceptatlas_ml.topics.lda import fit_topics, topics_for

# Fewer shared terms than this for each topic, and every phrase has to help.
TERMS_PER_TOPIC = 8


def run(inputs: Inputs, settings: Settings) -> Outputs:
    shards = list(zip(inputs.each("parses"), inputs.each("mentions"), strict=True))
    english = sum(int(is_english(parses).sum()) for parses, _ in shards)
    topics = settings["topics"] or topics_for(english)
    phrases = _vocabulary(shards, english, topics)
    if not len(phrases):
        raise InputError(
            "Cannot fit topics: no usable words are left once stop words are removed. "
            "Check with `conceptatlas inspect` that the titles and abstracts were read."
        )
    counts = csr_array(
        vstack(
            [capped(phrase_counts(_english(*shard), phrases, len(is_english(shard[0])))) for shard in shards]
        )
    )
    fitted = fit_topics(counts, topics, settings["seed"], settings["library"])
    cells = fitted.counts.tocoo()
    outputs = {
        "phrases.parquet": pa.table({"id": phrases}),
        "counts.parquet": pa.table({"topic": cells.row, "phrase": cells.col, "count": cells.data}),
        "alpha.npy": fitted.alpha,
    }
    if len(fitted.alpha) < settings["topics"]:
        outputs["warnings.json"] = [
            f"These documents fill only {len(fitted.alpha)} of the {topics} topics asked for."
        ]
    return outputs


def _english(parses: Artifact, mentions: Artifact) -> pa.Table:
    table = mentions.table("mentions", MENTION_COLUMNS)
    return table.filter(is_english(parses)[table["row"].to_numpy()])


def _vocabulary(shards: list[tuple[Artifact, Artifact]], documents: int, topics: int) -> pa.Array:
    per_shard = [
        _english(*shard)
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
