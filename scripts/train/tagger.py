"""Train the shipped tagger on its teacher's output. CONTRIBUTING.md gives the steps.

python -m scripts.train.tagger texts DATA_FOLDER texts.jsonl
python -m scripts.train.tagger train taught.jsonl
"""

import argparse
import json
import random
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors.numpy import save

from conceptatlas_ml.phrases import tagger
from conceptatlas_ml.phrases.tagger import REACHES, WIDTH, feature_rows, word_features
from conceptatlas_ml.phrases.tags import FUNCTION_WORDS, Place, Tag, from_penn
from conceptatlas_ml.phrases.tokens import Indices, tokenize

WEIGHTS = Path(tagger.__file__).parent / "weights" / "tagger.safetensors"
ABSTRACTS = {"anthology": 7000, "arxiv": 7000}
TITLES = 14_000
BATCH_WORDS = 2500
# A feature needs this many uses to get a vector.
FEATURE_USES = 4


@dataclass
class Sentence:
    words: list[str]
    tags: list[Tag]
    places: list[Place]
    is_title: bool


def write_texts(data: Path, target: Path) -> None:
    """Abstracts, and titles put into sentence case, since the teacher takes capitalised words for names."""
    from conceptatlas.read.sources import read_sources

    anthology = [d for d in read_sources([data / "acl"]).documents if (d.year or 0) >= 2016]
    arxiv = read_sources([data / "labelled" / "arxiv_cs6.jsonl.gz"]).documents
    papers = {
        "anthology": [(d.title, d.abstract) for d in anthology if " the " in d.abstract],
        "arxiv": [(d.title, " ".join((d.abstract or d.text).split())) for d in arxiv],
    }
    inner_word = re.compile(r"(?<![.?!] )(?<!^)\b[A-Za-z]+")
    uses = Counter(
        word for field in papers.values() for _, text in field for word in inner_word.findall(text)
    )

    def usual_case(word: re.Match[str]) -> str:
        return word[0] if uses[word[0]] > 3 * uses[word[0].lower()] else word[0].lower()

    shuffler = random.Random(0)
    records: list[dict[str, object]] = []
    for name, field in papers.items():
        shuffler.shuffle(field)
        records += [{"text": abstract, "title": False} for _, abstract in field[: ABSTRACTS[name]]]
        for title, _ in field[:TITLES]:
            lowered = re.sub(r"\b[A-Z][a-z]*\b", usual_case, title)
            records.append({"text": lowered[:1].upper() + lowered[1:], "title": True})
    shuffler.shuffle(records)
    target.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")


def taught_sentences(record: dict[str, Any]) -> Iterator[Sentence]:
    """The teacher's labels, moved onto our words and sentences."""
    shift = 0 if record["title"] else 1
    text = tokenize("\n" * shift + record["text"])
    starts = [int(start) - shift for start in text.word_starts]
    taught_starts = [token[0] for token in record["tokens"]]
    tags = []
    for word, start in zip(text.words, starts, strict=True):
        first = max(0, bisect_right(taught_starts, start) - 1)
        tags.append(_word_tag(word, record["tokens"][first : bisect_left(taught_starts, start + len(word))]))
    places = [Place.OUTSIDE] * len(starts)
    for start, end in record["noun_phrases"]:
        first, last = max(0, bisect_right(starts, start) - 1), bisect_left(starts, end)
        places[first:last] = [Place.FIRST, *[Place.INSIDE] * (last - first - 1)][: last - first]
    for start, end in zip(text.sentence_starts, text.sentence_ends, strict=True):
        span = slice(bisect_left(starts, start - shift), bisect_left(starts, end - shift))
        if span.stop > span.start:
            yield Sentence(list(text.words[span]), tags[span], places[span], record["title"])


def _word_tag(word: str, pieces: list[list[Any]]) -> Tag:
    """The teacher splits words at hyphens; the piece that the others depend on speaks for the word."""
    if not pieces or word[0] in "$\\":
        return Tag.NOUN if len(word) > 1 and word[0] == "$" else Tag.PUNCTUATION
    inside = {piece[0] for piece in pieces}
    heads = [
        piece for piece in pieces if piece[2] != "HYPH" and (piece[4] not in inside or piece[3] == "ROOT")
    ]
    _, _, penn, relation, _ = (heads or pieces)[-1]
    tag = from_penn(penn)
    is_modifier = len(pieces) > 1 and relation in ("amod", "nmod", "compound")
    return Tag.ADJECTIVE if is_modifier and tag != Tag.NOUN else tag


def recase(sentence: Sentence, shuffler: random.Random) -> list[str]:
    """The sentence's words as they are, in Title Case, in capitals or in lower case."""
    draw = shuffler.random()
    if draw < 0.05:
        return [word.upper() for word in sentence.words]
    if draw < 0.12:
        return [word.lower() for word in sentence.words]
    if draw > (0.75 if sentence.is_title else 0.18):
        return sentence.words
    return [
        word if word in FUNCTION_WORDS and len(word) < 5 else _capitalise(word, draw)
        for word in sentence.words
    ]


def _capitalise(word: str, draw: float) -> str:
    parts = word.split("-") if draw < 0.5 else [word]
    return "-".join(part[:1].upper() + part[1:] for part in parts)


class Network(torch.nn.Module):
    def __init__(self, features: Indices, uses: Indices) -> None:
        super().__init__()
        self.features = features
        # Hiding words, rare ones most, teaches the network to tag other fields' words by ending and context.
        self.hiding = torch.tensor(np.append(0.02 + 0.4 * 20 / (uses + 20), 1.0), dtype=torch.float32)
        self.embedding = torch.nn.Embedding(len(features) + 1, WIDTH, sparse=True)
        torch.nn.init.normal_(self.embedding.weight, std=0.02)
        self.title = torch.nn.Parameter(torch.zeros(WIDTH))
        self.layers = torch.nn.ModuleList(torch.nn.Linear(3 * WIDTH, WIDTH) for _ in REACHES)
        self.output = torch.nn.Linear(WIDTH, len(Tag) + len(Place))

    def forward(self, rows: torch.Tensor, sentences: torch.Tensor, in_title: torch.Tensor) -> torch.Tensor:
        kept = (rows != len(self.features)).float()
        kept[:, :2] *= torch.rand(len(rows), 1) > self.hiding[rows[:, :2]]
        kept[:, -1] *= torch.rand(len(rows)) > self.hiding[rows[:, -1]]
        unique_rows, inverse = torch.unique(rows, return_inverse=True)
        table = self.embedding(unique_rows)
        states = torch.nn.functional.embedding_bag(inverse, table, per_sample_weights=kept, mode="sum")
        states = states + in_title[:, None] * self.title
        for layer, reach in zip(self.layers, REACHES, strict=True):
            together = (sentences[reach:] == sentences[:-reach])[:, None]
            left = torch.nn.functional.pad(states[:-reach] * together, (0, 0, reach, 0))
            right = torch.nn.functional.pad(states[reach:] * together, (0, 0, 0, reach))
            states = states + layer(torch.cat([left, states, right], dim=1)).relu()
        scores: torch.Tensor = self.output(states)
        return scores

    def save(self, path: Path) -> None:
        own = {name: value.numpy() for name, value in self.state_dict().items()}
        own["embedding.weight"][-1] = 0
        scale = np.abs(own["embedding.weight"]).max() / 127
        stored = {
            "features": self.features.astype(np.uint32),
            "embedding": np.round(own["embedding.weight"] / scale).astype(np.int8),
            "embedding_scale": np.array([scale], np.float32),
            "title": own["title"],
            "output": own["output.weight"].T,
            "output_bias": own["output.bias"],
        }
        for layer in range(len(REACHES)):
            stored[f"layer{layer}"] = own[f"layers.{layer}.weight"].T.reshape(3, WIDTH, WIDTH)
            stored[f"bias{layer}"] = own[f"layers.{layer}.bias"]
        path.write_bytes(save({name: np.ascontiguousarray(array) for name, array in stored.items()}))


def batches(sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    batch: list[Sentence] = []
    size = 0
    for sentence in sentences:
        batch.append(sentence)
        size += len(sentence.words)
        if size >= BATCH_WORDS:
            yield batch
            batch, size = [], 0


def batch_loss(network: Network, batch: list[Sentence], shuffler: random.Random) -> torch.Tensor:
    lengths = [len(sentence.words) for sentence in batch]
    words = [word for sentence in batch for word in recase(sentence, shuffler)]
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    rows = feature_rows(list(numbers), network.features)[[numbers[word] for word in words]]
    scores = network(
        torch.from_numpy(rows),
        torch.from_numpy(np.repeat(np.arange(len(batch)), lengths)),
        torch.from_numpy(np.repeat([sentence.is_title for sentence in batch], lengths)),
    )
    tags = torch.from_numpy(np.array([tag for sentence in batch for tag in sentence.tags]))
    places = torch.from_numpy(np.array([place for sentence in batch for place in sentence.places]))
    cross_entropy = torch.nn.functional.cross_entropy
    return cross_entropy(scores[:, : len(Tag)], tags) + cross_entropy(scores[:, len(Tag) :], places)


def common_features(sentences: list[Sentence]) -> tuple[Indices, Indices]:
    """The sorted features that get a vector, and their uses."""
    uses: Counter[int] = Counter()
    for word, count in Counter(word for sentence in sentences for word in sentence.words).items():
        # Recasing changes only a word's shape.
        for feature in {f for form in (word, word.upper(), word.title()) for f in word_features(form)}:
            uses[feature] += count
    features = sorted(feature for feature, count in uses.items() if count >= FEATURE_USES)
    return np.array(features), np.array([uses[feature] for feature in features])


def train(taught: Path, epochs: int, target: Path) -> None:
    with taught.open(encoding="utf-8") as lines:
        sentences = [sentence for line in lines for sentence in taught_sentences(json.loads(line))]
    torch.manual_seed(0)
    shuffler = random.Random(0)
    network = Network(*common_features(sentences))
    dense = [parameter for name, parameter in network.named_parameters() if name != "embedding.weight"]
    optimisers = [torch.optim.SparseAdam([network.embedding.weight]), torch.optim.AdamW(dense)]
    for epoch in range(epochs):
        shuffler.shuffle(sentences)
        steps = list(batches(sentences))
        total = 0.0
        for step, batch in enumerate(steps):
            loss = batch_loss(network, batch, shuffler)
            network.zero_grad()
            torch.autograd.backward(loss)
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = 0.005 * (1 - (epoch + step / len(steps)) / epochs)
                optimiser.step()
            total += loss.item()
        print(f"epoch {epoch + 1}: loss {total / len(steps):.4f}", flush=True)
    network.save(target)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    texts = commands.add_parser("texts", help="write the texts for the teacher")
    texts.add_argument("data", type=Path)
    texts.add_argument("target", type=Path)
    training = commands.add_parser("train", help="train on the teacher's output")
    training.add_argument("taught", type=Path)
    training.add_argument("--epochs", type=int, default=4)
    training.add_argument("--target", type=Path, default=WEIGHTS)
    arguments = parser.parse_args()
    if arguments.command == "texts":
        write_texts(arguments.data, arguments.target)
    else:
        train(arguments.taught, arguments.epochs, arguments.target)


if __name__ == "__main__":
    main()
