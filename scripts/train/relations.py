"""Fit the model of a link's relation to SciERC's training split and labels/relations.txt. It reads no words.

python -m scripts.train.relations DATA_FOLDER
"""

import argparse
import random
import re
from collections import defaultdict
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from sklearn.neural_network import MLPClassifier

from benchmarks.quality.scierc import Abstract, matching_span, read_scierc
from conceptatlas_ml.maps.occurrences import Indices, Mask, pairs_in_a_sentence
from conceptatlas_ml.maps.relations import RELATIONS, pair_features
from conceptatlas_ml.phrases.lexicon import learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts
from conceptatlas_ml.phrases.stream import WordStream
from conceptatlas_ml.small_models import Features
from scripts.train.fitting import LABELS, as_matrix, read_labels, ship

LEAST_TERMHOOD = 0.3
# The labellers may have seen a relation between longer or shorter spans than ours.
WEIGHT_IF_UNMATCHED = 0.4
NETWORKS = 4
FILLINGS = 12


def examples(abstracts: list[Abstract]) -> tuple[Features, Indices, Mask]:
    """Every two concepts in a sentence: their statistics, their class, and whether both match labelled spans."""
    texts = [each.text for each in abstracts]
    parses = parse_texts(texts)
    mentions = find_mentions(parses, texts, learn_lexicon([parses]))
    listed = mentions.to_pylist()
    spans = [matching_span(abstracts[each["row"]], each["start"], each["end"]) for each in listed]
    is_matched = np.array([span is not None for span in spans])
    kept = np.flatnonzero(is_matched | (mentions["termhood"].to_numpy() >= LEAST_TERMHOOD))
    places = (mentions[name].to_numpy()[kept] for name in ("row", "sentence", "start", "end"))
    earlier, later = kept[np.stack(pairs_in_a_sentence(kept, *places))]
    near, features = pair_features(mentions, earlier, later, WordStream.from_parses(parses))
    earlier, later, classes = earlier[near], later[near], np.zeros(len(near), np.int64)
    for place, (a, b) in enumerate(zip(earlier, later, strict=True)):
        if (first := spans[a]) and (second := spans[b]):
            relations = abstracts[listed[a]["row"]].relations
            if said := relations.get((first, second)):
                classes[place] = 1 + RELATIONS.index(said)
            elif said := relations.get((second, first)):
                classes[place] = 1 + RELATIONS.index(said) + len(RELATIONS) * (said != "compared_with")
    return features, classes, is_matched[earlier] & is_matched[later]


def written_sentences() -> list[Abstract]:
    draw, phrases = random.Random(0), defaultdict(list)
    for name, kind in read_labels("kinds").items():
        if "-" in name or not name.islower():
            phrases[kind].append(name.replace("-", " ") if name.islower() else name)
    lines = (LABELS / "relations.txt").read_text(encoding="utf-8").splitlines()
    sentences = []
    for relation, template in [line.split(": ", 1) for line in lines if line[0] != "#"] * FILLINGS:
        text, spans = "\n", {}
        for words, kind, end in re.findall(r"([^{]*)(?:\{([a-z]+)(\d)\})?", template):
            text += words
            if kind:
                spans[end] = (len(text), len(text := text + draw.choice(phrases[kind])))
        relations = {(spans["1"], spans["2"]): relation} if relation in RELATIONS else {}
        sentences.append(Abstract(text, dict.fromkeys(spans.values()), relations))
    return sentences


def averaged(networks: list[MLPClassifier]) -> SimpleNamespace:
    """One wide perceptron whose log-odds are the mean of theirs."""
    return SimpleNamespace(
        coefs_=[
            np.hstack([each.coefs_[0] for each in networks]),
            np.vstack([each.coefs_[1] for each in networks]) / len(networks),
        ],
        intercepts_=[
            np.concatenate([each.intercepts_[0] for each in networks]),
            np.mean([each.intercepts_[1] for each in networks], axis=0),
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    features, classes, is_matched = examples(
        read_scierc(parser.parse_args().data, "train") + written_sentences()
    )
    networks = [
        MLPClassifier(
            (24,), alpha=0.05, learning_rate_init=6e-3, max_iter=35, batch_size=256, random_state=seed
        )
        for seed in range(NETWORKS)
    ]
    for network in networks:
        network.fit(as_matrix(features), classes, sample_weight=np.where(is_matched, 1, WEIGHT_IF_UNMATCHED))
    ship("maps", "relations", features, averaged(networks))


if __name__ == "__main__":
    main()
