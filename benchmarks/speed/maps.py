"""Abstracts mapped in a second of one core, by an atlas's own model, beside the same model in torch and TextRank.

python -m benchmarks.speed.maps ATLAS_FOLDER
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.quality import baseline_maps
from conceptatlas import Atlas
from conceptatlas.analyse.models.stored_models import load_translator, load_vectors
from conceptatlas.analyse.shard_inputs import load_lexicon, texts_of
from conceptatlas.store.folder import AtlasFolder
from conceptatlas_ml.maps.initial_graph import read_candidates
from conceptatlas_ml.maps.networks import repeatable
from conceptatlas_ml.maps.translator import Translator
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts

_ABSTRACTS = 2000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("atlas", type=Path)
    folder = parser.parse_args().atlas
    generation = AtlasFolder(folder).current()
    artifacts = generation.artifacts
    every_text = (text for shard in generation.shards for text in texts_of(shard.artifacts["documents"]))
    abstracts = [text for text in every_text if text.partition("\n")[2]]
    texts = [
        abstracts[number] for number in np.random.default_rng(0).permutation(len(abstracts))[:_ABSTRACTS]
    ]

    lexicon = load_lexicon(artifacts["lexicon"])
    translator = load_translator(artifacts["map_model"], artifacts["word_vectors"])
    # Naming the classes makes it run its predictor, and so run in torch.
    with_labels = replace(translator.model, labels=("any",), classes=max(translator.model.classes, 1))
    in_torch = Translator(with_labels, load_vectors(artifacts["word_vectors"]))
    parses = parse_texts(texts)
    mentions = find_mentions(parses, texts, lexicon)
    graphs = translator.initial_graphs(read_candidates(mentions, texts, lexicon))

    def report(name: str, work: Callable[[], object]) -> None:
        start = time.process_time()
        work()
        print(f"{name:46}{len(texts) / (time.process_time() - start):8,.0f}")

    print(f"{len(texts):,} abstracts, {graphs.sizes.mean():.0f} nodes each. Abstracts a CPU second:")
    with threadpool_limits(1), repeatable(0), Atlas.open(folder) as atlas:
        report("translation, from initial graphs", lambda: translator.translate(graphs, texts))
        report("the same in torch, with the predictor", lambda: in_torch.translate(graphs, texts))
        report(
            "initial graphs, from mentions",
            lambda: translator.initial_graphs(read_candidates(mentions, texts, lexicon)),
        )
        report(
            "TextRank's maps, from tagged words",
            lambda: baseline_maps.textrank_maps(baseline_maps.word_candidates(parses, texts, lexicon)),
        )
        report(
            "map_texts, from plain text",
            lambda: atlas.map_texts([text.partition("\n")[::2] for text in texts]),
        )


if __name__ == "__main__":
    main()
