"""Our maps against TextRank's on the paper's four criteria (section 5.2). The ratings are model-labelled.

    python -m benchmarks.quality.map_ratings DATA_FOLDER [--sheet]

`--sheet` prints fifty abstracts that no shipped weight was trained on, each with its two maps shuffled as A and B.
So that their form does not tell them apart, TextRank ranks noun phrases, gets as many nodes and links as ours, and
both are written alike. `map_ratings.txt` has a line for each abstract: its number, and the better map (A, B, or =
for both) on each criterion.
"""

import argparse
import gzip
import hashlib
import json
import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import numpy as np

from benchmarks.quality import baseline_maps
from conceptatlas import map_texts
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import running_text
from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.initial_graph import read_candidates
from conceptatlas_ml.maps.occurrences import Indices
from conceptatlas_ml.phrases.lexicon import Lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts

RATINGS = Path(__file__).with_suffix(".txt")
CRITERIA = ("node", "link", "informativeness", "completeness")
_OF_EACH_FIELD = 10
_FIRST_TRAINING_YEAR = 2016
_WORDS = range(80, 201)

Link = tuple[int, int]


@dataclass(frozen=True)
class Pair:
    field: str
    text: str
    # By letter.
    maps: dict[str, str]
    ours: str


def unseen_abstracts(data: Path) -> list[tuple[str, str, str]]:
    """The field, title and text of each."""

    def lines(path: str) -> list[tuple[str, str]]:
        with gzip.open(data / path, "rt", encoding="utf-8") as file:
            records = map(json.loads, file)
            return [(each["title"], each["text"]) for each in records if each.get("split", "test") == "test"]

    anthology = read_sources([data / "acl"]).documents
    fields = {
        "language": [(d.title, d.abstract) for d in anthology if (d.year or 0) < _FIRST_TRAINING_YEAR],
        "computing": lines("keyphrases/inspec.jsonl.gz"),
        "biomedicine": lines("retrieval/scifact/corpus.jsonl.gz"),
        "libraries": lines("retrieval/cisi/corpus.jsonl.gz"),
        "aeronautics": lines("retrieval/cranfield/corpus.jsonl.gz"),
    }
    draw = random.Random(0)
    return [
        (field, *body)
        for field, bodies in fields.items()
        for body in draw.sample(
            sorted(body for body in bodies if len(body[1].split()) in _WORDS and body[1].isascii()),
            _OF_EACH_FIELD,
        )
    ]


def shuffled_pairs(data: Path) -> list[Pair]:
    abstracts = unseen_abstracts(data)
    texts = [running_text(title, text) for _, title, text in abstracts]
    parses, lexicon = parse_texts(texts), Lexicon.starter()
    phrases = read_candidates(find_mentions(parses, texts, lexicon), texts, lexicon)
    ranks = baseline_maps.phrase_textrank(phrases, baseline_maps.word_candidates(parses, texts, lexicon))
    number_of = {name: number for number, name in enumerate(baseline_maps.named(phrases))}
    draw, pairs = random.Random(1), []
    for row, found in enumerate(map_texts([abstract[1:] for abstract in abstracts])):
        nodes = np.array([number_of[row, concept.id] for concept in found.concepts])
        links = [(number_of[row, link.source], number_of[row, link.target]) for link in found.links]
        is_allowed = (phrases.document == row) & (phrases.whole_count > 0)
        best = baseline_maps.best(phrases, ranks, is_allowed, len(nodes))
        ours = _written(phrases, texts, nodes, links)
        theirs = _written(phrases, texts, best, _strongest_links(phrases, best, len(links)))
        letter, other = draw.sample("AB", 2)
        pairs.append(Pair(abstracts[row][0], texts[row], {letter: ours, other: theirs}, letter))
    return pairs


def _strongest_links(phrases: Candidates, nodes: Indices, count: int) -> list[Link]:
    """By shared sentences: a spanning tree, as ours have, and then the strongest others."""
    graphs = baseline_maps.linked(phrases, nodes)
    weights = graphs.links.toarray() + 1e-3 * (1 - np.eye(len(nodes)))
    complete = nx.from_numpy_array(weights)
    tree = nx.maximum_spanning_tree(complete)
    ranked = sorted(complete.edges, key=lambda link: (not tree.has_edge(*link), -weights[link]))
    return [(graphs.nodes[first], graphs.nodes[second]) for first, second in ranked[:count]]


def _written(phrases: Candidates, texts: list[str], nodes: Indices, links: Iterable[Link]) -> str:
    """In the text's own order and spelling."""
    nodes = np.sort(nodes)
    names = baseline_maps.spellings(phrases, texts, nodes)
    places = sorted(sorted(np.searchsorted(nodes, link).tolist()) for link in links)
    listed = "; ".join(f"{place} {name}" for place, name in enumerate(names))
    return listed + " | " + " ".join(f"{first}-{second}" for first, second in places)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--sheet", action="store_true")
    arguments = parser.parse_args()
    pairs = shuffled_pairs(arguments.data)
    digest = hashlib.sha256(repr([pair.maps for pair in pairs]).encode()).hexdigest()[:12]
    if arguments.sheet:
        print(f"Sheet {digest}")
        for number, pair in enumerate(pairs, 1):
            print(f"\n{number} [{pair.field}] {pair.text}\nA: {pair.maps['A']}\nB: {pair.maps['B']}")
        return
    heading, *lines = RATINGS.read_text(encoding="utf-8").splitlines()
    if digest not in heading:
        print("The maps have changed since they were rated; these figures are of the earlier ones.")
    verdicts = [line.split()[1] for line in lines]
    print(f"{'Model-labelled':18}{'ours':>6}{'equal':>7}{'TextRank':>10}")
    for place, criterion in enumerate(CRITERIA):
        given = [(verdict[place], pair.ours) for verdict, pair in zip(verdicts, pairs, strict=True)]
        wins = Counter(
            "equal" if letter == "=" else "ours" if letter == ours else "theirs" for letter, ours in given
        )
        print(f"{criterion:18}{wins['ours']:6}{wins['equal']:7}{wins['theirs']:10}")


if __name__ == "__main__":
    main()
