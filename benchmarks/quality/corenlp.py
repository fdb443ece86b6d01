"""Maps from CoreNLP's parses beside those from the default parser's, and the speed of both.

    python -m benchmarks.quality.corenlp DATA_FOLDER [--abstracts 100]

It takes the first abstracts of Inspec's test split. Both parsers feed the starter lexicon and weights, so only
the parses differ.
"""

import argparse
import gzip
import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.intervals import mean_interval, paired_interval
from benchmarks.processes import processor_seconds
from benchmarks.quality.keyphrases import f1_at_10
from conceptatlas.analyse.corenlp.parsers import parse_with, shared_server
from conceptatlas.store.documents import running_text
from conceptatlas_ml.maps.initial_graph import read_candidates
from conceptatlas_ml.maps.model import MapModel, starter_weights
from conceptatlas_ml.maps.translator import Translator
from conceptatlas_ml.phrases.lexicon import Lexicon
from conceptatlas_ml.phrases.mentions import find_mentions


@dataclass(frozen=True)
class Run:
    """Lists have one entry for each text."""

    start_seconds: float
    seconds: float
    pronouns: int
    phrases: list[set[str]]
    # Each map's concept ids, with their spellings.
    concepts: list[dict[str, str]]
    links: list[set[frozenset[str]]]


def cpu_seconds() -> float:
    """Of this process and its server."""
    return time.process_time() + processor_seconds(psutil.Process().children())


def run(parser: str, texts: Sequence[str]) -> Run:
    before = cpu_seconds()
    parse_with(parser, ["A first text\nIt loads the models (all of them)."])
    started = cpu_seconds()
    parses = parse_with(parser, texts)
    seconds = cpu_seconds() - started

    lexicon, translator = Lexicon.starter(), Translator(MapModel(starter_weights()))
    mentions = find_mentions(parses, texts, lexicon)
    graphs = translator.initial_graphs(read_candidates(mentions, texts, lexicon))
    maps = translator.translate(graphs, texts)
    spellings = {(each["row"], each["concept"]): each["spelling"] for each in mentions.to_pylist()}
    whole = mentions.filter(pc.invert(mentions["nested"]))
    rows = range(len(texts))
    return Run(
        started - before,
        seconds,
        sum(
            texts[each["row"]][each["start"] : each["end"]] != each["spelling"] for each in whole.to_pylist()
        ),
        [{each["concept"] for each in _of_text(whole, row)} for row in rows],
        [
            {each["concept"]: spellings[row, each["concept"]] for each in _of_text(maps.concepts, row)}
            for row in rows
        ],
        [{frozenset((each["source"], each["target"])) for each in _of_text(maps.links, row)} for row in rows],
    )


def _of_text(table: pa.Table, row: int) -> list[dict[str, str]]:
    return list(table.filter(pc.equal(table["row"], row)).to_pylist())


def overlap(first: Sequence[set[object]], second: Sequence[set[object]]) -> str:
    """Dice's coefficient, as a mean over the texts."""
    shares = [2 * len(a & b) / (len(a) + len(b)) for a, b in zip(first, second, strict=True) if a or b]
    return f"{mean_interval(shares):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("--abstracts", type=int, default=100)
    options = parser.parse_args()
    with gzip.open(options.data / "keyphrases" / "inspec.jsonl.gz", "rt", encoding="utf-8") as file:
        records = [record for record in map(json.loads, file) if record["split"] == "test"][
            : options.abstracts
        ]
    texts = [running_text(record["title"], record["text"]) for record in records]
    runs = {name: run(name, texts) for name in ("builtin", "corenlp")}
    assert shared_server.running is not None
    server_memory = psutil.Process(shared_server.running.process.pid).memory_info().rss

    print(f"{len(texts)} abstracts; CoreNLP's server holds {server_memory / 1e9:.1f} GB")
    print(f"{'':9}{'start, CPU-s':14}{'abstracts a CPU-s':19}{'phrases':9}{'pronouns merged':17}F1@10")
    scores = {}
    for name, each in runs.items():
        pairs = zip(each.concepts, records, strict=True)
        scores[name] = [f1_at_10(list(found.values()), record["keyphrases"]) for found, record in pairs]
        print(
            f"{name:9}{each.start_seconds:<14.1f}{len(texts) / each.seconds:<19.1f}"
            f"{sum(map(len, each.phrases)):<9}{each.pronouns:<17}{mean_interval(scores[name])}"
        )
    print(f"F1@10, corenlp minus builtin: {paired_interval(scores['corenlp'], scores['builtin']):+.3f}")
    for part in ("phrases", "concepts", "links"):
        ours, theirs = (list(map(set, getattr(each, part))) for each in runs.values())
        print(f"Overlap of {part}: {overlap(ours, theirs)}")
    for row, record in enumerate(records[:5]):
        print(f"\n{record['title']}")
        for name, each in runs.items():
            print(f"  {name}: {'; '.join(each.concepts[row].values())}")


if __name__ == "__main__":
    main()
