"""Map concepts against people's keyphrases, beside TF-IDF, TextRank, YAKE and KeyBERT.

    python -m benchmarks.quality.keyphrases DATA_FOLDER [--split validation]

A phrase matches when its Porter stems equal a keyphrase's. F1@10 is a mean over documents, against all the
keyphrases, also those that the text lacks. No method sees a keyphrase.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import Stemmer

from benchmarks.files import json_lines, scratch_atlas
from benchmarks.intervals import mean_interval
from benchmarks.quality import baseline_maps
from benchmarks.record import Cell, record
from conceptatlas import map_texts
from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas.store.documents import running_text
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
    papers = ({"id": f"d{n}", "title": each["title"], "text": each["text"]} for n, each in enumerate(records))
    with scratch_atlas(papers) as atlas:
        return [atlas.concept_map(f"d{number}") for number in asked]


class Peers:
    """TF-IDF, TextRank and KeyBERT rank the same noun phrases as ours, which is their strongest form."""

    def __init__(self, records: list[Record], asked: list[int]) -> None:
        every_text = [running_text(each["title"], each["text"]) for each in records]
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


def measure(path: Path, split: str) -> dict[str, list[Cell]]:
    records = json_lines(path)
    asked = [number for number, each in enumerate(records) if each["split"] == split]
    ours: dict[str, Sequence[ConceptMap]] = {
        "Maps, in an atlas of the set": atlas_maps(records, asked),
        "Maps, with no atlas": map_texts(
            [(records[number]["title"], records[number]["text"]) for number in asked]
        ),
    }
    answers = {
        name: [[each.name for each in found.concepts] for found in maps] for name, maps in ours.items()
    }
    answers |= Peers(records, asked).answers()

    def scores(answer: Phrases, as_if_ten: bool) -> list[float]:
        pairs = zip(answer, asked, strict=True)
        return [
            f1_at_10(phrases, records[number]["keyphrases"], as_if_ten=as_if_ten) for phrases, number in pairs
        ]

    return {
        name: [mean_interval(scores(answer, False)), float(np.mean(scores(answer, True)))]
        for name, answer in answers.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("train", "validation", "test"), default="test")
    given = parser.parse_args()
    inspec, semeval = (
        measure(given.data / "keyphrases" / f"{name}.jsonl.gz", given.split)
        for name in ("inspec", "semeval2017")
    )
    record(
        "keyphrases",
        title="A map's concepts",
        method="F1@10 against the test keyphrases of Inspec (Hulth 2003; data from the Inspec Database kindly "
        "supplied by The IET) and SemEval-2017 (Augenstein et al.), by stemmed match. TF-IDF, TextRank and KeyBERT "
        "rank our noun phrases. A map may stop before ten; “padded” counts its empty places as wrong.",
        columns={"Method": ""}
        | dict.fromkeys(("Inspec", "Inspec, padded", "SemEval", "SemEval, padded"), ".3f"),
        rows=[[name, *inspec[name], *semeval[name]] for name in inspec],
        seen_in_tuning="no",
        trial=given.split != "test",
    )


if __name__ == "__main__":
    main()
