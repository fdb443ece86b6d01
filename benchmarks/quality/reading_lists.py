"""Recall@20 of default reading lists against experts' lists and papers' references, beside BM25 and a citation vote.

    python -m benchmarks.quality.reading_lists DATA_FOLDER --atlas DIR [--sets NAME ...]

The atlas holds the Anthology, with or without citations and books; for `surveys` it holds ml-papers. Recall is of
the wanted papers that the atlas holds, or of 20 if there are more. A refused query scores 0. `validation` is for
trying changes; nothing may be chosen by the other sets.
"""

import argparse
import csv
import gzip
import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.intervals import mean_interval, paired_interval
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.planning import reading_list
from conceptatlas.ask.search.lexical import bm25_scores
from conceptatlas.errors import NotFoundError
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.retrieval.postings import best

SIZE, CITING_PAPERS = 20, 300
CLASSICS = Path(__file__).parents[1] / "labels" / "classics.jsonl"


@dataclass(frozen=True)
class Case:
    """Each wanted paper is given by the ids of its editions. `own` is the paper that the list comes from."""

    queries: list[str]
    until: int
    wanted: list[list[str]]
    own: str | None = None

    def recall(self, found: list[str]) -> float:
        return sum(not set(found).isdisjoint(each) for each in self.wanted) / min(len(self.wanted), SIZE)


def lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def tutorials(data: Path, library: Library) -> Iterator[Case]:
    for each in lines(data / "reading-lists.jsonl"):
        yield Case(each["queries"], each["year"], [[paper] for paper in each["papers"]], each["id"])


def sentences(data: Path, library: Library) -> Iterator[Case]:
    """Every reading counts, whether the atlas holds it or not."""
    for each in lines(data / "tutorial-readings.jsonl"):
        yield Case(each["sentences"], each["year"], [[paper["id"]] for paper in each["readings"]], each["id"])


def topics(data: Path, library: Library) -> Iterator[Case]:
    for each in lines(data / "topic-lists.jsonl"):
        query = f"machine translation {each['topic']}" if each["source"] == "thunlp-mt" else each["topic"]
        yield Case([query], 2018, up_to(library, 2018, [[paper] for paper in each["papers"]]))


def classics(data: Path, library: Library) -> Iterator[Case]:
    for each in lines(CLASSICS):
        yield Case([each["subject"]], 2018, up_to(library, 2018, each["papers"]))


def references(data: Path, library: Library, year: int = 2018) -> Iterator[Case]:
    """Papers drawn at random, asked by title, of those that cite five or more earlier papers of the Anthology."""
    cited: dict[str, list[list[str]]] = defaultdict(list)
    with gzip.open(data / "acl-extra" / "citations.csv.gz", "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            cited[row["citing"]] += [[row["cited"]]] * (not row["cited"].startswith("ext"))
    cases = []
    for paper in sorted(cited):
        place = library.snapshot.corpus.row_of("documents", paper)
        if place is not None and library.papers.years[place] == year:
            cases.append(
                Case(
                    [library.text("documents", "title", place)],
                    year - 1,
                    up_to(library, year - 1, cited[paper]),
                )
            )
    cases = [case for case in cases if len(case.wanted) >= 5]
    return (cases[place] for place in np.random.default_rng(0).permutation(len(cases))[:CITING_PAPERS])


def surveys(data: Path, library: Library) -> Iterator[Case]:
    """The atlas's own surveys, asked by title as of the year before."""
    papers = library.papers
    for row in np.flatnonzero(papers.roles == Role.SURVEY).tolist():
        cited, year = (
            [[library.text("documents", "id", each)] for each in papers.cited[papers.citing == row]],
            int(papers.years[row]) - 1,
        )
        if len(wanted := up_to(library, year, cited)) >= 10:
            yield Case([library.text("documents", "title", row)], year, wanted)


def up_to(library: Library, year: int, papers: list[list[str]]) -> list[list[str]]:
    def is_in_time(identifier: str) -> bool:
        row = library.snapshot.corpus.row_of("documents", identifier)
        return row is not None and library.papers.years[row] <= year

    return [editions for editions in papers if any(map(is_in_time, editions))]


def ours(library: Library, query: str, case: Case) -> list[str]:
    try:
        found = reading_list(
            library.snapshot, query, size=SIZE, until=case.until, read=[case.own] if case.own else []
        )
    except NotFoundError:
        return []
    return [entry.id for entry in found.entries]


def bm25(library: Library, query: str, case: Case) -> list[str]:
    return _first(library, bm25_scores(library.snapshot, query), case)


def vote(library: Library, query: str, case: Case) -> list[str]:
    """The 100 best hits that have references vote for what they cite."""
    papers, size = library.papers, len(library.papers.years)
    scores = bm25_scores(library.snapshot, query) * (papers.years <= case.until)
    scores, weights = scores / (scores.max() or 1), np.zeros(size)
    voters = best(scores * (np.bincount(papers.citing, minlength=size) > 0), 100)
    weights[voters] = scores[voters] ** 3
    cited = np.bincount(papers.cited, papers.years[papers.citing] <= case.until, size)
    return _first(
        library,
        np.bincount(papers.cited, weights[papers.citing], size) / (cited + 10) ** 0.3 * (0.3 + scores),
        case,
    )


def _first(library: Library, scores: Any, case: Case) -> list[str]:
    ids = (
        library.text("documents", "id", row)
        for row in best(scores * (library.papers.years <= case.until), SIZE + 1)
    )
    return [each for each in ids if each != case.own][:SIZE]


SETS: dict[str, Callable[[Path, Library], Iterator[Case]]] = {
    "tutorials": tutorials,
    "topics": topics,
    "references": references,
    "classics": classics,
    "sentences": sentences,
    "surveys": surveys,
    "validation": lambda data, library: references(data, library, 2017),
}


def report(data: Path, library: Library, names: list[str]) -> None:
    print(f"{f'recall@{SIZE}':12}{'lists':7}{'ours':23}{'over BM25':23}{'BM25':7}vote")
    for name in names:
        cases = sorted(
            (case for case in SETS[name](data, library) if case.wanted), key=lambda case: case.until
        )
        mine, words, votes = (
            [np.mean([case.recall(system(library, query, case)) for query in case.queries]) for case in cases]
            for system in (ours, bm25, vote)
        )
        figures = f"{mean_interval(mine)!s:23}{paired_interval(mine, words)!s:23}"
        print(f"{name:12}{len(cases):<7}{figures}{np.mean(words):<7.3f}{np.mean(votes):.3f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--atlas", type=Path, required=True)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=list(SETS)[:5])
    arguments = parser.parse_args()
    report(arguments.data, Snapshots(arguments.atlas).current().load(Library), arguments.sets)


if __name__ == "__main__":
    main()
