"""Dependencies and the other relations between concepts, and the levels of concepts and papers."""

import numpy as np

from conceptatlas.concept_usage import concept_usage, english_mentions
from conceptatlas.corpus import Corpus
from conceptatlas.pipeline.task import Inputs, Settings
from conceptatlas.relation_tables import candidate_table, edge_table, level_table
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.dependencies import between_concepts
from conceptatlas_ml.dependencies.cues import phrasing
from conceptatlas_ml.dependencies.edges import share
from conceptatlas_ml.dependencies.features import Statistics
from conceptatlas_ml.dependencies.model import Model, shipped_model
from conceptatlas_ml.dependencies.ordering import levels, percentiles


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    model = Model(**settings["coefficients"]) if "coefficients" in settings else shipped_model()
    count = corpus.summary["concepts"]
    wording = phrasing(english_mentions(corpus), corpus.column("texts", "text").to_pylist(), count)
    usage = concept_usage(corpus, wording)
    listed = np.flatnonzero(corpus.array("concepts", "listed") & (usage.papers > 1))
    proposed = between_concepts.proposals(Statistics(usage), listed, model)
    none = proposed.take(np.zeros(0, dtype=int))
    learned, _ = between_concepts.settle(proposed, none, none, count)
    level = levels(learned, percentiles(-usage.papers, usage.papers), usage.papers)
    maps = corpus.matrix("map_concepts", "weight")
    presupposed = share(maps @ level, maps.sum(axis=1))
    reasons = ["Papers about the concept often use it."] * len(learned)
    return {
        "depends_on.parquet": edge_table(learned, method=["default"] * len(learned), reason=reasons),
        "candidates.parquet": candidate_table({"default": none}),
        "similar_to.parquet": edge_table(none),
        "correlated_with.parquet": edge_table(none),
        "narrower_than.parquet": edge_table(none),
        "levels.parquet": level_table(level),
        "document_levels.parquet": level_table(percentiles(presupposed, np.ones(len(presupposed)))),
        "phrasing.safetensors": wording,
    }
