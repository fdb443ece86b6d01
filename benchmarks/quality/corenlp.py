"""Maps from CoreNLP's parses beside those from the default parser's, and the speed of both.

python -m benchmarks.quality.corenlp DATA [--abstracts 100]
"""

import argparse
import time
from pathlib import Path
from typing import Any

import psutil

from benchmarks.files import json_lines
from benchmarks.intervals import mean_interval
from benchmarks.processes import processor_seconds
from benchmarks.quality.keyphrases import f1_at_10
from benchmarks.record import Cell, record
from conceptatlas.analyse.corenlp.parsers import parse_with
from conceptatlas.store.documents import running_text
from conceptatlas_ml.maps.initial_graph import read_candidates
from conceptatlas_ml.maps.model import MapModel, starter_weights
from conceptatlas_ml.maps.translator import Translator
from conceptatlas_ml.phrases.lexicon import Lexicon
from conceptatlas_ml.phrases.mentions import find_mentions

ABSTRACTS = 100


def cpu_seconds() -> float:
    """Of this process and its server."""
    return time.process_time() + processor_seconds(psutil.Process().children())


def measure(parser: str, papers: list[dict[str, Any]]) -> list[Cell]:
    texts = [running_text(paper["title"], paper["text"]) for paper in papers]
    parse_with(parser, ["A first text\nIt loads the models (all of them)."])
    started = cpu_seconds()
    parses = parse_with(parser, texts)
    seconds = cpu_seconds() - started

    lexicon, translator = Lexicon.starter(), Translator(MapModel(starter_weights()))
    mentions = find_mentions(parses, texts, lexicon)
    maps = translator.translate(translator.initial_graphs(read_candidates(mentions, texts, lexicon)), texts)
    spellings = {(each["row"], each["concept"]): each["spelling"] for each in mentions.to_pylist()}
    phrases: list[list[str]] = [[] for _ in texts]
    for each in maps.concepts.to_pylist():
        phrases[each["row"]].append(spellings[each["row"], each["concept"]])
    scores = [f1_at_10(own, paper["keyphrases"]) for own, paper in zip(phrases, papers, strict=True)]
    return [f"`{parser}`", mean_interval(scores), len(texts) / seconds]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--abstracts", type=int, default=ABSTRACTS)
    given = parser.parse_args()
    inspec = json_lines(given.data / "keyphrases" / "inspec.jsonl.gz")
    papers = [paper for paper in inspec if paper["split"] == "test"][: given.abstracts]
    record(
        "corenlp",
        title="The paper's parser",
        method=f"Maps of Inspec's first {len(papers)} test abstracts. The weights were trained on the default "
        "parser's phrases.",
        columns={"Parser": "", "F1@10": ".3f", "Abstracts a CPU second": ".1f"},
        rows=[measure(name, papers) for name in ("builtin", "corenlp")],
        seen_in_tuning="no",
        trial=given.abstracts != ABSTRACTS,
    )


if __name__ == "__main__":
    main()
