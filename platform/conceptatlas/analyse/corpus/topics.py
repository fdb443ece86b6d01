"""The topics as people see them: names, phrases and coherence, over the documents that are there now."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.topics.coherence import coherence, most_telling_first, pairwise_npmi
from conceptatlas_ml.topics.identity import remembered_topic
from conceptatlas_ml.topics.naming import Feature, name_topics

FEATURES = 100
PHRASES_SHOWN = 20
COMPANION_NPMI = 0.25
# If its id is gone, a user's name goes to the topic that holds the most of its phrases, if it holds this share.
LEAST_OVERLAP = 0.4

_TOPICS = pa.schema(
    {
        "id": pa.string(),
        "name": pa.string(),
        "phrases": pa.list_(pa.string()),
        "coherence": pa.float64(),
        "documents": pa.int32(),
    }
)
_FEATURES = pa.schema({"topic": pa.int32(), "concept": pa.int32(), "weight": pa.float64()})


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    counts = _counts_by_concept(inputs.one("topic_model"), corpus)
    tops = [_top_features(counts, topic) for topic in range(counts.shape[0])]
    placed = np.flatnonzero(np.bincount(corpus.array("mixtures", "document")))
    uses = corpus.matrix("uses", "count")[placed].tocsc()
    npmi = [pairwise_npmi(uses, rows[:PHRASES_SHOWN].tolist()) for rows, _ in tops]
    topic_sizes = counts.sum(axis=1)
    features = _features(corpus, counts, npmi)
    names = name_topics(features)
    ids = {
        f"t{number}": corpus.column("concepts", "id").take(rows[:PHRASES_SHOWN]).to_pylist()
        for number, (rows, _) in zip(settings["numbers"], tops, strict=True)
    }
    warnings = _apply_chosen_names(names, ids, settings["names"])
    orders = [
        most_telling_first(own[:PHRASES_SHOWN], scores) for (_, own), scores in zip(tops, npmi, strict=True)
    ]
    topics = {
        "id": list(ids),
        "name": names,
        "phrases": [
            [own[place].name for place in order] for own, order in zip(features, orders, strict=True)
        ],
        "coherence": [
            round(coherence(own[order][:, order]), 3) for own, order in zip(npmi, orders, strict=True)
        ],
        "documents": np.bincount(corpus.array("mixtures", "topic"), minlength=len(tops)),
    }
    feature_columns = {
        "topic": np.repeat(np.arange(len(tops)), [len(rows) for rows, _ in tops]),
        "concept": np.concatenate([rows for rows, _ in tops]),
        "weight": np.concatenate(
            [own / max(topic_sizes[topic], 1e-9) for topic, (_, own) in enumerate(tops)]
        ),
    }
    return {
        "topics.parquet": pa.table(topics, _TOPICS),
        "features.parquet": pa.table(feature_columns, _FEATURES),
        "issued.json": settings["issued"],
        "warnings.json": warnings,
    }


def _counts_by_concept(model: Artifact, corpus: Corpus) -> csr_array:
    """Topics by concepts. A phrase that was merged follows its concept; one that is gone or hidden drops out."""
    phrases = model.table("phrases")["id"]
    own = pc.index_in(phrases, value_set=corpus.column("concepts", "id"))
    merged = corpus.column("aliases", "concept").take(
        pc.index_in(phrases, value_set=corpus.column("aliases", "id"))
    )
    cells = model.table("counts")
    concept = pc.fill_null(pc.coalesce(own, merged), -1).to_numpy()[cells["phrase"].to_numpy()]
    kept = concept >= 0
    kept[kept] = corpus.array("concepts", "listed")[concept[kept]]
    shape = (corpus.summary["topics"], corpus.summary["concepts"])
    return coo_array(
        (cells["count"].to_numpy()[kept], (cells["topic"].to_numpy()[kept], concept[kept])), shape
    ).tocsr()


def _features(corpus: Corpus, counts: csr_array, npmi: Sequence[NDArray[np.float64]]) -> list[list[Feature]]:
    def summed(column: str) -> NDArray[np.float64]:
        values = corpus.array("uses", column)
        return np.bincount(corpus.array("uses", "concept"), values, counts.shape[1]).astype(np.float64)

    title_rate = summed("in_title") / (corpus.array("concepts", "uses") + 1)
    standalone = (summed("whole") + 1) / (summed("count") + 2)
    topic_sizes, concept_sizes = counts.sum(axis=1), counts.sum(axis=0)
    features = []
    for topic, scores in enumerate(npmi):
        rows, tokens = (values[:PHRASES_SHOWN] for values in _top_features(counts, topic))
        names = corpus.column("concepts", "name").take(rows).to_pylist()
        features.append(
            [
                Feature(
                    name,
                    weight=count / topic_sizes[topic],
                    exclusivity=count / concept_sizes[row],
                    title_rate=title_rate[row],
                    standalone=standalone[row],
                    companions=frozenset(
                        names[other] for other in np.flatnonzero(with_others >= COMPANION_NPMI)
                    ),
                )
                for name, row, count, with_others in zip(names, rows, tokens, scores, strict=True)
            ]
        )
    return features


def _top_features(counts: csr_array, topic: int) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    span = slice(counts.indptr[topic], counts.indptr[topic + 1])
    order = np.argsort(-counts.data[span], kind="stable")[:FEATURES]
    return counts.indices[span][order], counts.data[span][order]


def _apply_chosen_names(
    names: list[str], topics: Mapping[str, Sequence[str]], chosen: Sequence[tuple[Sequence[str], str]]
) -> list[str]:
    """An edit remembers its topic by phrases, after `@` and its id where it has one."""
    warnings = []
    for words, name in chosen:
        phrases = [word for word in words if not word.startswith("@")]
        if topic := remembered_topic(words[0].removeprefix("@"), phrases, topics, LEAST_OVERLAP):
            names[list(topics).index(topic)] = name
        else:
            warnings.append(
                f"No topic is now like the one that you named {name!r}, so the name is not in use."
            )
    return warnings
