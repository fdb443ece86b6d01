"""Our maps against TextRank's on the paper's four criteria (section 5.2). The ratings are model-labelled.

    python -m benchmarks.map_ratings DATA_FOLDER [--sheet]

`--sheet` prints fifty abstracts of arxiv_cs6, each with its two maps shuffled as A and B. `map_ratings.txt`
has a line for each: its id, and the better map (A, B, or = for both) on each criterion.
"""

import argparse
import hashlib
import random
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks import baseline_maps
from conceptatlas import map_texts
from conceptatlas.documents import Document, running_text
from conceptatlas.readers.sources import read_sources
from conceptatlas_ml.phrases.lexicon import Lexicon
from conceptatlas_ml.phrases.parsing import parse_texts

RATINGS = Path(__file__).with_suffix(".txt")
CRITERIA = ("node", "link", "informativeness", "completeness")
_DOCUMENTS = 50
# As many as our maps can have.
_MOST_LINKS = 12


@dataclass(frozen=True)
class Pair:
    paper: Document
    # By letter.
    maps: dict[str, str]
    ours: str


def shuffled_pairs(data: Path) -> list[Pair]:
    draw = random.Random(0)
    papers = read_sources([data / "labelled" / "arxiv_cs6.jsonl.gz"]).documents
    papers = draw.sample(sorted(papers, key=lambda paper: paper.id), _DOCUMENTS)
    bodies = [(paper.title, paper.abstract or paper.text) for paper in papers]
    pairs = []
    for paper, found, theirs in zip(papers, map_texts(bodies), _textrank_maps(bodies), strict=True):
        names = {concept.id: concept.name for concept in found.concepts}
        ours = _written(
            list(names.values()), [(names[link.source], names[link.target]) for link in found.links]
        )
        letter, other = draw.sample("AB", 2)
        pairs.append(Pair(paper, {letter: ours, other: theirs}, letter))
    return pairs


def _textrank_maps(bodies: list[tuple[str, str]]) -> list[str]:
    texts = [running_text(*body) for body in bodies]
    graphs = baseline_maps.textrank_maps(
        baseline_maps.word_candidates(parse_texts(texts), texts, Lexicon.starter())
    )
    maps = []
    for start, end in zip(graphs.offsets[:-1], graphs.offsets[1:], strict=True):
        names = baseline_maps.spellings(graphs.candidates, texts, graphs.nodes[start:end])
        weights = np.triu(graphs.links[start:end, start:end].toarray())
        strongest = sorted(np.argwhere(weights).tolist(), key=lambda pair: -weights[tuple(pair)])[
            :_MOST_LINKS
        ]
        maps.append(_written(names, [(names[first], names[second]) for first, second in strongest]))
    return maps


def _written(names: list[str], links: list[tuple[str, str]]) -> str:
    number = {name: place for place, name in enumerate(names)}
    nodes = "; ".join(f"{place} {name.lower()}" for place, name in enumerate(names))
    return nodes + " | " + " ".join(f"{number[source]}-{number[target]}" for source, target in links)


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
        for pair in pairs:
            paper = pair.paper
            print(f"\n{paper.id} [{paper.label}] {paper.title}\n{paper.abstract or paper.text}")
            print(f"A: {pair.maps['A']}\nB: {pair.maps['B']}")
        return
    heading, *lines = RATINGS.read_text(encoding="utf-8").splitlines()
    if digest not in heading:
        print("The maps have changed since they were rated; these figures are of the earlier ones.")
    verdicts = dict(line.split() for line in lines)
    print(f"{'Model-labelled':18}{'ours':>6}{'equal':>7}{'TextRank':>10}")
    for place, criterion in enumerate(CRITERIA):
        given = [(verdicts[pair.paper.id][place], pair.ours) for pair in pairs]
        wins = Counter(
            "equal" if letter == "=" else "ours" if letter == ours else "theirs" for letter, ours in given
        )
        print(f"{criterion:18}{wins['ours']:6}{wins['equal']:7}{wins['theirs']:10}")


if __name__ == "__main__":
    main()
