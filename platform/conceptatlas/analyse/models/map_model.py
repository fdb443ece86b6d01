"""The GT-D2G that picks every map: the starter weights, or a model trained on a sample of the corpus."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.models.devices import usable_device
from conceptatlas.analyse.models.stored_models import load_vectors, model_outputs
from conceptatlas.analyse.models.supervision import Pool, training_pool
from conceptatlas.analyse.shard_inputs import Rows, load_lexicon, parsed_texts, texts_of
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.maps.initial_graph import read_candidates
from conceptatlas_ml.maps.model import MapModel, starter_weights
from conceptatlas_ml.phrases.mentions import find_mentions


def run(inputs: Inputs, settings: Settings) -> Outputs:
    variant, size, seed = settings["variant"], settings["size"], settings["seed"]
    pool = training_pool(inputs, variant, seed)
    if pool.kind == "none":
        usable_device(settings["device"], is_needed=False)
        return {
            **model_outputs(MapModel(starter_weights(), size=size), "starter", 0),
            "warnings.json": pool.warnings,
        }

    from conceptatlas_ml.maps import learning

    device = usable_device(settings["device"])
    mentions, mixtures, texts = _sample(inputs, pool, variant)
    candidates = read_candidates(mentions, texts, load_lexicon(inputs.one("lexicon")))
    labels, numbers = pool.classes()
    classes = (
        np.eye(len(labels), dtype=np.float32)[numbers] if labels else _topic_shares(mixtures, len(texts))
    )
    validates = pool.validates()
    supervision = learning.Supervision(classes, np.flatnonzero(~validates), np.flatnonzero(validates), labels)
    vectors = load_vectors(inputs.one("word_vectors"))
    if variant == "default":
        model = learning.learn_default_model(candidates, vectors, supervision, size, seed, device)
    else:
        model = learning.learn_paper_model(variant, candidates, vectors, supervision, size, seed, device)
    return {**model_outputs(model, pool.kind, len(pool.rows)), "warnings.json": pool.warnings}


def _sample(inputs: Inputs, pool: Pool, variant: str) -> tuple[pa.Table, pa.Table, list[str]]:
    """The mentions, mixtures and texts of the pool's documents, with `row` as their place in the pool."""
    mentions, mixtures, texts = [], [], [""] * len(pool.rows)
    for shard in np.unique(pool.shards).tolist():
        places = np.flatnonzero(pool.shards == shard)
        documents, rows = inputs.each("documents")[shard], pool.rows[places]
        if variant == "default":
            own, found = texts_of(documents, rows), inputs.each("mentions")[shard].table("mentions")
            mentions.append(_renumbered(found, rows, places))
        else:
            parses, own = parsed_texts(inputs.each("parses")[shard], documents, rows)
            found = find_mentions(parses, own, load_lexicon(inputs.one("lexicon")), all_kinds=True)
            mentions.append(_renumbered(found, np.arange(len(rows)), places))
        mixtures.append(_renumbered(inputs.each("mixtures")[shard].table("mixtures"), rows, places))
        for place, text in zip(places, own, strict=True):
            texts[place] = text
    return pa.concat_tables(mentions).sort_by("row"), pa.concat_tables(mixtures), texts


def _renumbered(table: pa.Table, rows: Rows, places: Rows) -> pa.Table:
    found = pa.array(places).take(pc.index_in(table["row"], value_set=pa.array(rows)))
    return table.drop_columns("row").append_column("row", found).filter(found.is_valid())


def _topic_shares(mixtures: pa.Table, count: int) -> NDArray[np.float32]:
    topics = mixtures["topic"].to_numpy()
    shares = np.zeros((count, topics.max(initial=0) + 1), np.float32)
    shares[mixtures["row"].to_numpy(), topics] = mixtures["weight"].to_numpy()
    return shares
