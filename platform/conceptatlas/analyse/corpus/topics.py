"""The topics as people see them: names, phrases and coherence, over the documents that are there now."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, vstack

from conceptatlas.analyse.corpus.relation_tables import edge_table, parts_of, sample_of
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import (
    Edges,
    binary,
    distributions,
    largest_in_rows,
    ranks_within,
    unit_rows,
    with_values,
)
from conceptatlas_ml.topics.coherence import coherence, most_telling_first, pairwise_npmi
from conceptatlas_ml.topics.identity import with_chosen_names
from conceptatlas_ml.topics.naming import Candidates, name_topics
from conceptatlas_ml.topics.themes import themes_of

FEATURES = 100
PHRASES_SHOWN = 20
TYPICAL_PAPERS = 100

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


@dataclass(frozen=True)
class _Sample:
    """Papers by concepts, or by topics, for all papers or a bounded number of them."""

    count: csr_array
    whole: csr_array
    titled: csr_array
    mixtures: csr_array
    has_text: NDArray[np.bool_]

    @classmethod
    def of(cls, corpus: Corpus) -> "_Sample":
        documents = sample_of(np.arange(corpus.summary["documents"]))
        parts, columns = [], ("count", "whole", "in_title")
        for _, part in parts_of(corpus, documents):
            part.table("uses", ["document", "concept", *columns])  # One reading for all.
            parts.append(
                [*(part.matrix("uses", each) for each in columns), part.matrix("mixtures", "weight")]
            )
        count, whole, titled, mixtures = (csr_array(vstack(each)) for each in zip(*parts, strict=True))
        return cls(count, whole, titled, mixtures, corpus.array("documents", "length")[documents] > 0)


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    counts = _counts_by_concept(inputs.one("topic_model"), corpus)
    tops = [_top_features(counts, topic) for topic in range(counts.shape[0])]
    sample = _Sample.of(corpus)
    uses = sample.count[np.diff(sample.mixtures.indptr) > 0].tocsc()
    npmi = [pairwise_npmi(uses, rows[:PHRASES_SHOWN].tolist()) for rows, _ in tops]
    topic_sizes = counts.sum(axis=1)
    typical = _typical_papers(sample)
    named = name_topics(_candidates(corpus, sample, counts, typical))
    names = [name for name, _ in named]
    ids = {
        f"t{number}": corpus.column("concepts", "id").take(rows[:PHRASES_SHOWN]).to_pylist()
        for number, (rows, _) in zip(settings["numbers"], tops, strict=True)
    }
    names, warnings = with_chosen_names(names, ids, settings["names"])
    orders = [
        most_telling_first(own[:PHRASES_SHOWN], scores) for (_, own), scores in zip(tops, npmi, strict=True)
    ]
    topics = {
        "id": list(ids),
        "name": names,
        "phrases": [
            corpus.column("concepts", "name").take(rows[order]).to_pylist()
            for (rows, _), order in zip(tops, orders, strict=True)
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
    leading = [
        -1 if place is None else rows[place] for (rows, _), (_, place) in zip(tops, named, strict=True)
    ]
    return {
        "topics.parquet": pa.table(topics, _TOPICS),
        "features.parquet": pa.table(feature_columns, _FEATURES),
        "narrower_than.parquet": edge_table(_under_themes(corpus, sample, np.array(leading))),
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


def _typical_papers(sample: _Sample) -> list[NDArray[np.int64]]:
    """For each topic, the papers with the largest shares of it. Those of a bare title say little."""
    cells = sample.mixtures.tocoo()
    document, topic = cells.row, cells.col
    typicality = cells.data * np.where(sample.has_text[document], 1, 0.5)
    kept = ranks_within(topic, typicality) < np.clip(np.bincount(topic)[topic] // 2, 5, TYPICAL_PAPERS)
    return [document[kept & (topic == each)] for each in range(cells.shape[1])]


def _is_phrase(corpus: Corpus) -> NDArray[np.bool_]:
    return np.asarray(pc.match_substring(corpus.column("concepts", "id"), "-"))


def _candidates(
    corpus: Corpus, sample: _Sample, counts: csr_array, typical: Sequence[NDArray[np.int64]]
) -> list[Candidates]:
    """People name a subject as they title a paper: by a whole phrase that is common there and rare elsewhere."""
    count, whole, titled = sample.count, sample.whole, sample.titled
    about = csr_array(0.7 * titled + 0.1 * count.minimum(3))
    standalone = (whole.sum(axis=0) + 1) / (count.sum(axis=0) + 2)
    is_subject = np.asarray(pc.is_in(corpus.column("concepts", "kind"), pa.array(["task", "method"])))
    # What stands only in titles, as "author index" does, is a heading and no subject.
    in_text = 1 - titled.sum(axis=0) / (count.sum(axis=0) + 0.5)
    merit = np.sqrt(standalone * in_text * corpus.array("concepts", "termhood"))
    merit *= (1 + _is_phrase(corpus)) * (1 + 0.4 * is_subject)
    concept_sizes, found = counts.sum(axis=0), []
    for topic, papers in enumerate(typical):
        rows, tokens = _top_features(counts, topic)
        names = corpus.column("concepts", "name").take(rows).to_pylist()
        own = (tokens / concept_sizes[rows]) ** 0.3 * tokens**0.1
        found.append(Candidates(names, about[papers][:, rows].toarray().T, (merit[rows] + 1e-6) * own))
    return found


def _under_themes(corpus: Corpus, sample: _Sample, leading: NDArray[np.int64]) -> Edges:
    """A topic stands for another as far as their papers use the same terms, and the other's use its name."""
    # One word inside a phrase may have another sense there, as in "hate speech".
    present = binary(csr_array(sample.whole + sample.count * _is_phrase(corpus)))
    shares = csr_array(sample.mixtures.power(2).T)
    rates = largest_in_rows(csr_array(distributions(shares) @ present), 3 * FEATURES)
    # Only what is above the corpus's own rate counts, or the field's name would stand for every topic.
    usual = (corpus.array("concepts", "uses") + 1) / corpus.summary["documents"]
    above = (
        np.log(rates.data / usual[rates.indices]).clip(0)
        * corpus.array("concepts", "termhood")[rates.indices]
    )
    profiles = unit_rows(with_values(rates, np.sqrt(rates.data) * above))
    named = np.sqrt((rates[:, leading].toarray() - 1.5 * usual[leading]).clip(0).T) * (leading >= 0)[:, None]
    covers = np.sqrt((profiles @ profiles.T).toarray().clip(0, 1) * (0.15 + 0.85 * named))
    theme, topics = themes_of(covers, shares.sum(axis=1)), np.arange(len(leading))
    return Edges(topics, theme, covers[theme, topics]).take(theme != topics)


def _top_features(counts: csr_array, topic: int) -> tuple[NDArray[np.int32], NDArray[np.float64]]:
    span = slice(counts.indptr[topic], counts.indptr[topic + 1])
    order = np.argsort(-counts.data[span], kind="stable")[:FEATURES]
    return counts.indices[span][order], counts.data[span][order]
