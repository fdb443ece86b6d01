"""Map concepts against people's keyphrases, beside TF-IDF, TextRank, YAKE and KeyBERT; and the maps' links.

    python -m benchmarks.quality.keyphrases DATA_FOLDER [--split validation]

A phrase matches when its Porter stems equal a keyphrase's. F1@10 is a mean over documents, against all the
keyphrases, also those that the text lacks. No method sees a keyphrase.
"""

import argparse
import gzip
import json
import re
import tempfile
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
import Stemmer

from benchmarks.intervals import mean_interval, paired_interval
from benchmarks.quality import baseline_maps
from conceptatlas import Atlas, map_texts
from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas.store.documents import running_text
from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.initial_graph import read_candidates
from conceptatlas_ml.maps.occurrences import Numbers
from conceptatlas_ml.phrases.lexicon import learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts
from conceptatlas_ml.vectors.encoder import load_encoder

SIZE = 10
_STEMMER = Stemmer.Stemmer("porter")

Record = dict[str, Any]
Phrases = list[list[str]]


def stemmed(phrase: str) -> str:
    return " ".join(_STEMMER.stemWords(re.findall(r"[^\W_]+", phrase.lower())))


def f1_at_10(phrases: Sequence[str], keyphrases: Sequence[str], *, as_if_ten: bool = False) -> float:
    """`as_if_ten` counts the places that a shorter list leaves empty as wrong."""
    ours, theirs = list(dict.fromkeys(map(stemmed, phrases)))[:SIZE], set(map(stemmed, keyphrases))
    return 2 * len(theirs.intersection(ours)) / ((SIZE if as_if_ten else len(ours)) + len(theirs))


def atlas_maps(records: list[Record], asked: list[int]) -> list[ConceptMap]:
    """From an atlas of the whole set's texts."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder) / "papers.jsonl"
        lines = [
            json.dumps({"id": f"d{n}", "title": r["title"], "text": r["text"]}) for n, r in enumerate(records)
        ]
        source.write_text("\n".join(lines))
        with Atlas.build(Path(folder) / "atlas", source, text_vectors=False, workers=1) as atlas:
            return [atlas.concept_map(f"d{number}") for number in asked]


class Peers:
    """TF-IDF, TextRank and one KeyBERT rank the same noun phrases as ours, which is their strongest form."""

    def __init__(self, records: list[Record], asked: list[int]) -> None:
        every_text = [running_text(record["title"], record["text"]) for record in records]
        every_parse = parse_texts(every_text)
        lexicon = learn_lexicon([every_parse])
        self.texts, parses = [every_text[number] for number in asked], every_parse.take(asked)
        self.phrases = read_candidates(find_mentions(parses, self.texts, lexicon), self.texts, lexicon)
        self.words = baseline_maps.word_candidates(parses, self.texts, lexicon)

    def answers(self) -> Iterator[tuple[str, Phrases]]:
        import yake

        yield "TF-IDF", self._ranked(self.phrases.salience)
        yield "TextRank", self._ranked(baseline_maps.phrase_textrank(self.phrases, self.words))
        extractor = yake.KeywordExtractor(lan="en", n=3, top=2 * SIZE)
        yield "YAKE", [[phrase for phrase, _ in extractor.extract_keywords(text)] for text in self.texts]
        yield "KeyBERT", self._keybert()

    def _ranked(self, scores: Numbers, size: int = 2 * SIZE) -> Phrases:
        chosen = baseline_maps.best(self.phrases, scores, self.phrases.whole_count > 0, size)
        answers: Phrases = [[] for _ in self.texts]
        names = baseline_maps.spellings(self.phrases, self.texts, chosen)
        for document, name in zip(self.phrases.document[chosen], names, strict=True):
            answers[document].append(name)
        return answers

    def _keybert(self) -> Phrases:
        from keybert import KeyBERT
        from keybert.backend import BaseEmbedder
        from sklearn.feature_extraction.text import CountVectorizer

        encoder = load_encoder()

        class MiniLM(BaseEmbedder):  # type: ignore[misc]
            def embed(self, documents: Sequence[str], verbose: bool = False) -> Numbers:
                return encoder.encode(list(documents))

        phrases = dict(zip(self.texts, self._ranked(self.phrases.salience, 1000), strict=True))
        found = KeyBERT(MiniLM()).extract_keywords(
            self.texts, vectorizer=CountVectorizer(analyzer=phrases.__getitem__), top_n=2 * SIZE
        )
        return [[phrase for phrase, _ in keywords] for keywords in found]


def report_links(maps: list[ConceptMap], phrases: Candidates) -> None:
    sentences: dict[tuple[int, str], set[int]] = {}
    named = baseline_maps.named(phrases)
    for candidate, sentence in zip(phrases.of_occurrence, phrases.occurrences.sentence, strict=True):
        sentences.setdefault(named[candidate], set()).add(sentence)
    by_chance = 0.0
    for row, found in enumerate(maps):
        places = [sentences.get((row, concept.id), set()) for concept in found.concepts]
        if found.links:
            by_chance += len(found.links) * float(np.mean([bool(a & b) for a, b in combinations(places, 2)]))
    links = [link for found in maps for link in found.links]
    supported = np.mean([link.sentence is not None for link in links])
    print(
        f"Links: {len(links) / len(maps):.1f} a map; {supported:.0%} have a "
        f"sentence (as many pairs at random: {by_chance / len(links):.0%}), "
        f"{np.mean([bool(link.phrase) for link in links]):.0%} have joining words."
    )


def measure(path: Path, split: str) -> None:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        records = [json.loads(line) for line in file]
    asked = [number for number, record in enumerate(records) if record["split"] == split]
    in_atlas = atlas_maps(records, asked)
    alone = map_texts([(records[number]["title"], records[number]["text"]) for number in asked])
    peers = Peers(records, asked)
    ours: dict[str, Sequence[ConceptMap]] = {"maps, in an atlas": in_atlas, "maps, with no atlas": alone}
    answers = {
        name: [[concept.name for concept in found.concepts] for found in maps] for name, maps in ours.items()
    }
    answers |= peers.answers()

    def scores(name: str, as_if_ten: bool = False) -> list[float]:
        pairs = zip(answers[name], asked, strict=True)
        return [
            f1_at_10(phrases, records[number]["keyphrases"], as_if_ten=as_if_ten) for phrases, number in pairs
        ]

    print(f"\n{path.name}, {split}: {len(asked)} documents")
    print(f"{'':22}{'F1@10':24}{'as if ten':11}{'phrases':9}the atlas's lead")
    for name, phrases in answers.items():
        lead = paired_interval(scores("maps, in an atlas"), scores(name))
        size = np.mean([min(len(each), SIZE) for each in phrases])
        print(
            f"{name:22}{mean_interval(scores(name)):.3f}    {np.mean(scores(name, True)):<11.3f}{size:<9.1f}{lead:+.3f}"
        )
    report_links(in_atlas, peers.phrases)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("train", "validation", "test"), default="test")
    arguments = parser.parse_args()
    for name in ("inspec", "semeval2017"):
        measure(arguments.data / "keyphrases" / f"{name}.jsonl.gz", arguments.split)


if __name__ == "__main__":
    main()
