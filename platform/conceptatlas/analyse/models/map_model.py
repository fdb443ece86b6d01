"""The GT-D2G that picks every map: the starter weights, or a model trained on a sample of the corpus."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from conceptatlas.analyse.models.devices import usable_device
from conceptatlas.analyse.models.stored_models import load_vectors, model_outputs
from conceptatlas.analyse.models.supervision import Pool, training_pool
from conceptatlas.analyse.shard_inputs import load_lexicon, texts_of
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.maps.initial_graph import read_candidates
from conceptatlas_ml.maps.model import MapModel, starter_weights
from conceptatlas_ml.phrases.mentions import find_mentions


def run(inputs: Inputs, settings: Settings) -> Outputs:
    variant, size, seed = settings["variant"], settings["size"], settings["seed"]
    pool = training_pool(inputs, variant, seed).sample()
    if pool.kind == "none":
        usable_device(settings["device"], is_needed=False)
        return {
            **model_outputs(MapModel(starter_weights(), size=size), "starter", 0),
            "warnings.json": pool.warnings,
        }

    from conceptatlas_ml.maps import learning

    device = usable_device(settings["device"])
    lexicon = load_lexicon(inputs.one("lexicon"))
    mentions = _sample(inputs, pool, "mentions", variant)
    candidates = read_candidates(mentions, _sample_texts(inputs, pool), lexicon)
    labels, numbers = pool.classes()
    if labels:
        classes = np.eye(len(labels), dtype=np.float32)[numbers]
    else:
        classes = _topic_shares(_sample(inputs, pool, "mixtures", variant), len(pool.rows))
    validates = pool.validates()
    supervision = learning.Supervision(classes, np.flatnonzero(~validates), np.flatnonzero(validates), labels)
    vectors = load_vectors(inputs.one("word_vectors"))
    if variant == "default":
        model = learning.learn_default_model(candidates, vectors, supervision, size, seed, device)
    else:
        model = learning.learn_paper_model(variant, candidates, vectors, supervision, size, seed, device)
    return {**model_outputs(model, pool.kind, len(pool.rows)), "warnings.json": pool.warnings}


def _sample(inputs: Inputs, pool: Pool, stage: str, variant: str) -> pa.Table:
    """A stage's table for the pool's documents, with `row` as their place in the pool."""
    tables = []
    for shard, artifact in enumerate(inputs.each(stage)):
        places = np.flatnonzero(pool.shards == shard)
        if stage == "mentions" and variant != "default":
            parses, texts = (
                inputs.each("parses")[shard].table("parses"),
                texts_of(inputs.each("documents")[shard]),
            )
            table = find_mentions(parses, texts, load_lexicon(inputs.one("lexicon")), all_kinds=True)
        else:
            table = artifact.table(stage)
        rows = table["row"].to_numpy()
        place_of = np.full(max(rows.max(initial=0), pool.rows.max(initial=0)) + 1, -1)
        place_of[pool.rows[places]] = places
        tables.append(
            table.drop_columns("row").append_column("row", [place_of[rows]]).filter(place_of[rows] >= 0)
        )
    return pa.concat_tables(tables).sort_by("row")


def _sample_texts(inputs: Inputs, pool: Pool) -> list[str]:
    texts = [""] * len(pool.rows)
    for shard, artifact in enumerate(inputs.each("documents")):
        of_shard = texts_of(artifact)
        for place in np.flatnonzero(pool.shards == shard):
            texts[place] = of_shard[pool.rows[place]]
    return texts


def _topic_shares(mixtures: pa.Table, count: int) -> NDArray[np.float32]:
    topics = mixtures["topic"].to_numpy()
    shares = np.zeros((count, topics.max(initial=0) + 1), np.float32)
    shares[mixtures["row"].to_numpy(), topics] = mixtures["weight"].to_numpy()
    return shares
