"""How many of the papers that tutorial presenters recommend are in our reading lists, beside BM25.

    python -m benchmarks.quality.reading_lists DATA_FOLDER --atlas DIR [--tune]

The atlas holds the Anthology. Each list is asked for with its three queries, with `until` set to the
tutorial's year and the tutorial's own paper left out. `--tune` also picks the weights for each list from a
grid, on the other lists alone.
"""

import argparse
import json
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.intervals import mean_interval, paired_interval
from conceptatlas.ask.reading_lists.library import library_of
from conceptatlas.ask.reading_lists.planning import reading_list
from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas.ask.reading_lists.syllabus import Scoring
from conceptatlas.ask.search.lexical import bm25_scores
from conceptatlas.store.snapshot import Snapshot, Snapshots
from conceptatlas_ml.dependencies.edges import Values
from conceptatlas_ml.retrieval.postings import best

SIZE = 20
# Computed from the answers that the authors of ACL-rlg published for each system.
PUBLISHED = {"Semantic Scholar": 0.141, "GPT-4o": 0.114, "Google Scholar": 0.047}
GRID = [
    Scoring(importance=importance, expertise=expertise, recency=recency)
    for importance, expertise, recency in product((0.5, 1), (0.5, 1.2), (2, 4))
]


@dataclass(frozen=True)
class Tutorial:
    id: str
    year: int
    title: str
    queries: list[str]
    papers: list[str]

    def recall(self, found: list[str]) -> float:
        return len(set(found) & set(self.papers)) / len(self.papers)


def read_tutorials(data: Path) -> list[Tutorial]:
    lines = (data / "reading-lists.jsonl").read_text(encoding="utf-8").splitlines()
    return sorted((Tutorial(**json.loads(line)) for line in lines), key=lambda tutorial: tutorial.year)


def our_lists(
    snapshot: Snapshot, tutorial: Tutorial, depth: int | None, scoring: Scoring
) -> list[ReadingList]:
    own = [] if snapshot.corpus.row_of("documents", tutorial.id) is None else [tutorial.id]
    return [
        reading_list(snapshot, query, size=SIZE, until=tutorial.year, read=own, depth=depth, scoring=scoring)
        for query in tutorial.queries
    ]


def measure(
    snapshot: Snapshot, tutorials: list[Tutorial], depth: int | None, scorings: list[Scoring]
) -> Values:
    """For each tutorial, the mean recall of its lists and their mean share of prerequisites."""
    figures = []
    for tutorial, scoring in zip(tutorials, scorings, strict=True):
        lists = our_lists(snapshot, tutorial, depth, scoring)
        recalls = [tutorial.recall([entry.id for entry in each.entries]) for each in lists]
        shares = [sum(entry.step < len(each.steps) for entry in each.entries) / SIZE for each in lists]
        figures.append((np.mean(recalls), np.mean(shares)))
    return np.array(figures)


def bm25_recall(snapshot: Snapshot, tutorial: Tutorial) -> float:
    ids, in_time = snapshot.corpus.column("documents", "id"), library_of(snapshot).years <= tutorial.year
    recalls = []
    for query in tutorial.queries:
        found = ids.take(best(bm25_scores(snapshot, query) * in_time, SIZE + 1)).to_pylist()
        recalls.append(tutorial.recall([each for each in found if each != tutorial.id][:SIZE]))
    return float(np.mean(recalls))


def tuned_on_the_others(snapshot: Snapshot, tutorials: list[Tutorial]) -> list[Scoring]:
    """For each tutorial, the setting of the grid that has the best recall at depth 0 on all the others."""
    recalls = np.array([[measure(snapshot, [one], 0, [each])[0, 0] for each in GRID] for one in tutorials])
    return [GRID[place] for place in (recalls.sum(axis=0) - recalls).argmax(axis=1)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--atlas", type=Path, required=True, help="an atlas of the Anthology")
    parser.add_argument("--tune", action="store_true", help="also tune, leaving one list out (takes minutes)")
    arguments = parser.parse_args()
    snapshot, tutorials = Snapshots(arguments.atlas).current(), read_tutorials(arguments.data)

    bm25 = [bm25_recall(snapshot, tutorial) for tutorial in tutorials]
    print(f"{len(tutorials)} lists{'':30}{f'recall@{SIZE}':24}{'over BM25':24}on prerequisites")
    weights = {"shipped weights": [Scoring()] * len(tutorials)}
    if arguments.tune:
        weights["tuned on the other lists"] = tuned_on_the_others(snapshot, tutorials)
    for (kind, scorings), (name, depth) in product(weights.items(), (("depth 0", 0), ("default", None))):
        recall, share = measure(snapshot, tutorials, depth, scorings).T
        figures = f"{mean_interval(recall)!s:24}{paired_interval(recall, bm25)!s:24}{mean_interval(share)}"
        print(f"{f'{name}, {kind}':38}{figures}", flush=True)
    print(f"{'BM25':38}{mean_interval(bm25)}")
    for name, published in PUBLISHED.items():
        print(f"{name + ' (published answers)':38}{published}")


if __name__ == "__main__":
    main()
