"""How many of a subject's classics are in its reading list, beside BM25's top 20.

    python -m benchmarks.quality.classics --atlas DIR

The atlas holds the Anthology. labels/classics.jsonl names about twelve papers that a lecturer would assign for each
of 63 subjects, each by the ids of all its editions. The lists are model-written, from memory. Weights were chosen on
the subjects of the even lines, so those of the odd lines are reported apart.
"""

import argparse
import json
from pathlib import Path

from benchmarks.intervals import mean_interval
from conceptatlas.ask.reading_lists.planning import reading_list
from conceptatlas.ask.search.lexical import bm25_scores
from conceptatlas.store.snapshot import Snapshot, Snapshots
from conceptatlas_ml.retrieval.postings import best

LABELS = Path(__file__).parents[1] / "labels" / "classics.jsonl"
SIZE = 20


def answers(snapshot: Snapshot, subject: str) -> dict[str, set[str]]:
    ids = snapshot.corpus.column("documents", "id")
    lists = {
        name: reading_list(snapshot, subject, depth=depth)
        for name, depth in (("default", None), ("depth 0", 0))
    }
    found = {name: {entry.id for entry in each.entries} for name, each in lists.items()}
    return found | {"BM25": set(ids.take(best(bm25_scores(snapshot, subject), SIZE)).to_pylist())}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--atlas", type=Path, required=True, help="an atlas of the Anthology")
    snapshot = Snapshots(parser.parse_args().atlas).current()
    recalls: dict[str, list[float]] = {}
    for line in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        for name, found in answers(snapshot, line["subject"]).items():
            held = sum(not found.isdisjoint(editions) for editions in line["papers"])
            recalls.setdefault(name, []).append(held / len(line["papers"]))
    print(f"{f'recall@{SIZE}':12}{'all subjects':24}held-out half")
    for name, values in recalls.items():
        print(f"{name:12}{mean_interval(values)!s:24}{mean_interval(values[::2])}")


if __name__ == "__main__":
    main()
