"""The concept map of each document of one shard, and the label that each map points to."""

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.models.devices import usable_device
from conceptatlas.analyse.models.stored_models import load_translator
from conceptatlas.analyse.shard_inputs import load_lexicon, parsed_texts
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_ml.maps.translator import Maps
from conceptatlas_ml.phrases.mentions import find_mentions


def run(inputs: Inputs, settings: Settings) -> Outputs:
    is_default = settings["variant"] == "default"
    device = "cpu" if is_default else usable_device(settings["device"])
    translator = load_translator(inputs.one("map_model"), inputs.one("word_vectors"), device)
    lexicon = load_lexicon(inputs.one("lexicon"))
    parses, texts = parsed_texts(inputs.one("parses"), inputs.one("documents"))
    if is_default:
        mentions = inputs.one("mentions").table("mentions")
    else:
        mentions = find_mentions(parses, texts, lexicon, all_kinds=True)
    maps = translator.maps_of(mentions, parses, texts, lexicon)
    outputs = {"map_concepts.parquet": maps.concepts, "map_links.parquet": maps.links}
    if translator.model.labels:
        given = inputs.one("documents").table("documents", ["label"])["label"].to_pylist()
        outputs["predictions.parquet"] = _predictions(maps, translator.model.labels, given)
    return outputs


def _predictions(maps: Maps, labels: tuple[str, ...], given: list[str | None]) -> pa.Table:
    """Row for row with the documents; null for one that has a label, or no map."""
    confidence = maps.chances.max(axis=1)
    unasked = np.array(list(map(bool, given)), np.bool_) | (confidence == 0)
    return pa.table(
        {
            "label": pa.array(labels).take(pa.array(maps.chances.argmax(axis=1), mask=unasked)),
            "confidence": pa.array(confidence, mask=unasked),
        }
    )
