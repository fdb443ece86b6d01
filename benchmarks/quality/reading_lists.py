"""Recall of default reading lists against experts' lists and papers' references, beside BM25 and a citation vote.

    python -m benchmarks.quality.reading_lists DATA --rich ATLAS --plain ATLAS --ml ATLAS [--sets NAME ...]

`--rich` is the Anthology with citations and books, `--plain` the Anthology alone, and `--ml` is ml-papers. For a
trial, give any of them. `--sets validation` is for trying changes; nothing may be chosen by the other sets.
"""

import argparse
import csv
import gzip
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from benchmarks.files import LABELS, json_lines
from benchmarks.intervals import mean_interval
from benchmarks.quality.papers import Papers
from benchmarks.record import Cell, record
from conceptatlas import Atlas, NotFoundError

SIZE, CITING_PAPERS = 20, 300


@dataclass(frozen=True)
class Case:
    """Each wanted paper is given by the ids of its editions. `own` is the paper that the list comes from."""

    queries: list[str]
    until: int
    wanted: list[list[str]]
    own: str | None = None

    def recall(self, found: list[str]) -> float:
        return sum(not set(found).isdisjoint(each) for each in self.wanted) / min(len(self.wanted), SIZE)


def tutorials(data: Path, papers: Papers) -> Iterator[Case]:
    for each in json_lines(data / "reading-lists.jsonl"):
        yield Case(each["queries"], each["year"], [[paper] for paper in each["papers"]], each["id"])


def sentences(data: Path, papers: Papers) -> Iterator[Case]:
    """Every reading counts, whether the atlas holds it or not."""
    for each in json_lines(data / "tutorial-readings.jsonl"):
        yield Case(each["sentences"], each["year"], [[paper["id"]] for paper in each["readings"]], each["id"])


def topics(data: Path, papers: Papers) -> Iterator[Case]:
    for each in json_lines(data / "topic-lists.jsonl"):
        query = f"machine translation {each['topic']}" if each["source"] == "thunlp-mt" else each["topic"]
        yield Case([query], 2018, up_to(papers, 2018, [[paper] for paper in each["papers"]]))


def classics(data: Path, papers: Papers) -> Iterator[Case]:
    for each in json_lines(LABELS / "classics.jsonl"):
        yield Case([each["subject"]], 2018, up_to(papers, 2018, each["papers"]))


def references(data: Path, papers: Papers, year: int = 2018) -> Iterator[Case]:
    """Papers drawn at random, asked by title, of those that cite five or more earlier papers of the Anthology."""
    cited: dict[str, list[list[str]]] = defaultdict(list)
    with gzip.open(data / "acl-extra" / "citations.csv.gz", "rt", encoding="utf-8", newline="") as file:
        for link in csv.DictReader(file):
            cited[link["citing"]] += [[link["cited"]]] * (not link["cited"].startswith("ext"))
    cases = [
        Case([papers.titles[row]], year - 1, wanted)
        for paper in sorted(cited)
        if (row := papers.row_of.get(paper)) is not None
        and papers.years[row] == year
        and len(wanted := up_to(papers, year - 1, cited[paper])) >= 5
    ]
    return (cases[place] for place in np.random.default_rng(0).permutation(len(cases))[:CITING_PAPERS])


def surveys(data: Path, papers: Papers) -> Iterator[Case]:
    """The atlas's own surveys, asked by title as of the year before."""
    for row in np.flatnonzero((papers.roles == "survey") & np.isfinite(papers.years)):
        cited, year = (
            [[papers.ids[each]] for each in papers.cited[papers.citing == row]],
            int(papers.years[row]),
        )
        if len(wanted := up_to(papers, year - 1, cited)) >= 10:
            yield Case([papers.titles[row]], year - 1, wanted)


def up_to(papers: Papers, year: int, wanted: list[list[str]]) -> list[list[str]]:
    def is_in_time(paper: str) -> bool:
        return paper in papers.row_of and papers.years[papers.row_of[paper]] <= year

    return [editions for editions in wanted if any(map(is_in_time, editions))]


def ours(papers: Papers, query: str, case: Case) -> list[str]:
    try:
        found = papers.atlas.reading_list(query, SIZE, until=case.until, read=[case.own] if case.own else [])
    except NotFoundError:
        return []
    return [entry.id for entry in found.entries]


def bm25(papers: Papers, query: str, case: Case) -> list[str]:
    return _first(papers, papers.bm25(query), case)


def vote(papers: Papers, query: str, case: Case) -> list[str]:
    return _first(papers, papers.vote(query, case.until), case)


def _first(papers: Papers, scores: NDArray[np.float64], case: Case) -> list[str]:
    rows = papers.first(scores * (papers.years <= case.until), SIZE + 1)
    return [papers.ids[row] for row in rows if papers.ids[row] != case.own][:SIZE]


# Each set's cases, its name on the page, and whether its scores were in view when the objective's weights were set.
SETS: dict[str, tuple[Callable[[Path, Papers], Iterator[Case]], str, str]] = {
    "tutorials": (tutorials, "Tutorial presenters' readings (ACL-rlg)", "yes"),
    "sentences": (sentences, "The same with outside works, asked in sentences", "partly"),
    "topics": (topics, "Experts' topic lists", "yes"),
    "classics": (classics, "Classics, model-written", "yes"),
    "references": (references, "References of papers of 2018", "no"),
    "surveys": (surveys, "References of surveys in ml-papers", "no"),
    "validation": (partial(references, year=2017), "References of papers of 2017", "yes"),
}


def measure(data: Path, name: str, cited: Papers | None, plain: Papers | None) -> list[Cell]:
    """The peers get the atlas with citations."""
    cases_of, label, seen = SETS[name]

    def recall(system: Callable[[Papers, str, Case], list[str]], papers: Papers | None) -> Cell:
        if papers is None:
            return None
        return mean_interval(
            [np.mean([case.recall(system(papers, query, case)) for query in case.queries]) for case in cases]
        )

    fullest = cited or plain
    assert fullest
    # An atlas keeps what it computed for the last year asked.
    cases = sorted((case for case in cases_of(data, fullest) if case.wanted), key=lambda case: case.until)
    figures = [recall(ours, cited), recall(ours, plain), recall(bm25, fullest), recall(vote, cited)]
    return [label, len(cases), *figures, seen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    for flag in ("--rich", "--plain", "--ml"):
        parser.add_argument(flag, type=lambda path: Papers(Atlas.open(path)), metavar="ATLAS")
    parser.add_argument("--sets", nargs="+", choices=SETS)
    given = parser.parse_args()
    names = given.sets or [name for name in SETS if name != "validation"]
    atlases = {name: (given.ml, None) if name == "surveys" else (given.rich, given.plain) for name in names}
    record(
        "reading_lists",
        title="Reading lists",
        method=f"Recall of a list of {SIZE}, on the Anthology unless named. In the vote, BM25's best hits vote for "
        "what they cite. The ranker was fitted to none of these lists; some were in view when the objective's "
        "weights were set.",
        columns={"Wanted": "", "Lists": "d"}
        | dict.fromkeys(("With citations", "Without", "BM25", "Vote"), ".2f")
        | {"Seen in tuning": ""},
        rows=[measure(given.data, name, *own) for name, own in atlases.items() if any(own)],
        trial=bool(given.sets) or not (given.rich and given.plain and given.ml),
    )


if __name__ == "__main__":
    main()
