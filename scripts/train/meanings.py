"""Make the shipped table of words: the encoder's vectors, and what each word says of a concept's kind.

python -m scripts.train.meanings DATA_FOLDER

The text is that of `termhood`, and the labels are in labels/.
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from safetensors.numpy import save_file
from sklearn.decomposition import PCA
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import KFold

from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.candidates import phrase_spans
from conceptatlas_ml.phrases.ids import KINDS, concept_id
from conceptatlas_ml.phrases.keys import KeyIndex, keys_of
from conceptatlas_ml.phrases.kinds import words_before
from conceptatlas_ml.phrases.meanings import ENDING_LETTERS, MEANINGS, UNIT, unit_rows
from conceptatlas_ml.phrases.parsing import parse_texts
from conceptatlas_ml.phrases.stream import english_streams
from conceptatlas_ml.vectors import encoder
from scripts.train.fitting import read_labels
from scripts.train.termhood import read_fields

DIMENSIONS = 96
OWN_SHARE_OF_IDEA = 0.5
IDEA_SCALE = 5
LEAST_WORDS_OF_AN_ENDING = 12
# The scores by the words around a phrase start as if this many uses had shown nothing.
PRIOR_USES = 40


def smoothed(vectors: Any, rows: Any, targets: Any, own_share: float) -> Any:
    """Each word's targets, by the labelled words that are near it.

    A labelled word is scored without its label, but for `own_share`, or later models would trust the score too much.
    """
    model, mean = KernelRidge(alpha=0.5, kernel="rbf", gamma=0.8), targets.mean(axis=0)
    scores = model.fit(vectors[rows], targets - mean).predict(vectors)
    for fit, held in KFold(10, shuffle=True, random_state=0).split(rows):
        guessed = model.fit(vectors[rows[fit]], targets[fit] - mean).predict(vectors[rows[held]])
        scores[rows[held]] = (1 - own_share) * guessed + own_share * (targets[held] - mean)
    return scores + mean


def by_surroundings(parses: list[pa.Table], words: list[str], kinds: Any) -> tuple[Any, Any]:
    """How much likelier each word makes each kind, as a modifier and before a phrase. The heads are the teachers."""
    index, counts = KeyIndex(keys_of(words)), np.zeros((2, len(words) + 1, len(KINDS)))
    for stream in english_streams(parses):
        rows = np.append(index.find(stream.vocabulary_keys)[stream.words], -1)
        firsts, ends = phrase_spans(stream.places)
        is_taught = (ends - firsts > 1) & (rows[ends - 1] >= 0)
        firsts, ends = firsts[is_taught], ends[is_taught]
        for table, positions in ((0, ends - 2), *((1, each) for each in words_before(stream, firsts))):
            np.add.at(counts[table], rows[positions], kinds[rows[ends - 1]])
    usual = counts.sum(axis=(0, 1)) / counts.sum()
    shares = (counts[:, :-1] + PRIOR_USES * usual) / (counts[:, :-1].sum(axis=2, keepdims=True) + PRIOR_USES)
    return tuple(np.log(shares / usual))


def train(parses: list[pa.Table]) -> None:
    tokenizer = encoder._from_hub(encoder._TOKENIZER, download=True).read_text(encoding="utf-8")
    ordinary = {concept_id(word) for word in json.loads(tokenizer)["model"]["vocab"] if word.isalpha()}
    kinds = {word: kind for word, kind in read_labels("kinds").items() if word.isalpha() and word.islower()}
    ideas, carriers = read_labels("ideas"), read_labels("carriers")
    every = {*ordinary, *shipped_background().words.ids, *kinds, *ideas, *carriers}
    words = sorted(word for word in every if word.isascii() and word.isalnum())
    row_of = {word: row for row, word in enumerate(words)}
    encoded = encoder.load_encoder().encode(words)
    vectors = unit_rows(encoded - encoded.mean(axis=0))

    # A word's ending tells an activity from a tool, which its vector hardly does.
    endings = Counter(word[-ENDING_LETTERS:] for word in words if len(word) > 5)
    common = sorted(ending for ending, count in endings.items() if count >= LEAST_WORDS_OF_AN_ENDING)
    has_ending = np.array(
        [[len(word) > 5 and word.endswith(each) for each in common] for word in words], np.float32
    )
    described = np.hstack([vectors, 0.45 * has_ending])
    labelled = np.eye(len(KINDS))[list(map(KINDS.index, kinds.values()))]
    head = smoothed(described, np.array([row_of[word] for word in kinds]), labelled, 0.6).clip(0.02)
    head /= head.sum(axis=1, keepdims=True)
    judged = [word for word in ideas if word in row_of]
    is_idea = np.array([[ideas[word] == "idea"] for word in judged], np.float64)
    idea = smoothed(described, np.array([row_of[word] for word in judged]), is_idea, OWN_SHARE_OF_IDEA)
    is_carrier = np.array([[label == "carrier"] for label in carriers.values()], np.float64)
    carrier = smoothed(vectors, np.array([row_of[word] for word in carriers]), is_carrier, 0.6)
    modifier, before = by_surroundings(parses, words, head**2 / (head**2).sum(axis=1, keepdims=True))

    scores = {"head": np.log(len(KINDS) * head), "idea": IDEA_SCALE * idea, "carrier": carrier}
    scores |= {"modifier": modifier, "before": before}
    tables = {
        name: np.vstack([values, has_ending.T @ values / has_ending.sum(axis=0)[:, None]]) / UNIT
        for name, values in scores.items()
    }
    reduced = PCA(DIMENSIONS, random_state=0).fit_transform(vectors)
    tables["vector"] = 31 * reduced / np.abs(reduced).max(axis=1, keepdims=True)
    tables["is_ordinary"] = np.array([[word in ordinary] for word in words])
    size = len(words) + len(common) + 1
    stored = {
        name: np.pad(table, ((0, size - len(table)), (0, 0)))
        .astype(float)
        .round()
        .clip(-127, 127)
        .astype(np.int8)
        for name, table in tables.items()
    }
    save_file(stored | {"keys": keys_of([*words, *(f"~{ending}" for ending in common)])}, MEANINGS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    train([parse_texts(texts) for texts in read_fields(parser.parse_args().data).values()])


if __name__ == "__main__":
    main()
