"""Each document's share of each topic, for one shard."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from conceptatlas.analyse.models.samples import is_english
from conceptatlas.analyse.phrase_counts import MENTION_COLUMNS, is_lesson, phrase_counts
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.topics.bags import capped
from conceptatlas_ml.topics.inference import fits, infer_mixtures, words_of_phrases


@dataclass(frozen=True)
class _Model:
    phrases: pa.Array
    counts: csr_array
    alpha: NDArray[np.float64]
    words: pa.Array
    word_counts: csr_array


def run(inputs: Inputs, settings: Settings) -> Outputs:
    model = _load(inputs.one("topic_model"))
    english = is_english(inputs.one("parses"))
    mentions = inputs.one("mentions").table("mentions", MENTION_COLUMNS)
    if not inputs.one("topic_model").json("has_lessons"):
        mentions = mentions.filter(~is_lesson(inputs.one("documents"))[mentions["row"].to_numpy()])
    by_phrase = infer_mixtures(
        capped(phrase_counts(mentions, model.phrases, len(english))), model.counts, model.alpha
    )

    phrases = pc.unique(mentions["concept"])
    found = phrase_counts(mentions, phrases, len(english))
    holds, termhood = words_of_phrases(phrases, model.words), np.zeros(len(phrases))
    np.maximum.at(
        termhood, pc.index_in(mentions["concept"], phrases).to_numpy(), mentions["termhood"].to_numpy()
    )
    # A bare title often holds no phrase that the model knows, but its words still tell its subject.
    unplaced = english & (np.diff(by_phrase.indptr) == 0)
    words = csr_array(found @ holds * unplaced[:, None])
    words.eliminate_zeros()
    by_word = infer_mixtures(words, model.word_counts, model.alpha)
    placed, terms = csr_array(by_phrase + by_word), csr_array(found * termhood)
    totals = terms @ (pc.count_substring(phrases, "-").to_numpy() + 1.0)
    mixtures = (placed * fits(placed, csr_array(terms @ holds), totals, model.word_counts)[:, None]).tocoo()
    mixtures.eliminate_zeros()

    columns = {
        "row": mixtures.row.astype(np.int32),
        "topic": mixtures.col.astype(np.int32),
        "weight": np.clip(mixtures.data.round(3), 0.001, 1),
    }
    return {"mixtures.parquet": pa.table(columns)}


@lru_cache(maxsize=1)
def _load(artifact: Artifact) -> _Model:
    phrases = artifact.table("phrases")["id"].combine_chunks()
    alpha, cells = np.array(artifact.array("alpha")), artifact.table("counts")
    places = (cells["topic"].to_numpy(), cells["phrase"].to_numpy())
    counts = coo_array((cells["count"].to_numpy(), places), shape=(len(alpha), len(phrases))).tocsr()
    words = pc.unique(pc.split_pattern(phrases, "-").flatten()).sort()
    return _Model(phrases, counts, alpha, words, csr_array(counts @ words_of_phrases(phrases, words)))
