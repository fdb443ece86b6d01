"""Whether reading lists are in the right order, by LectureBank's pairs and by citations.

    python -m benchmarks.quality.reading_order DATA_FOLDER --atlas DIR

It asks for a default list, a beginner's and a long one (50 papers) on every LectureBank concept that the atlas
holds and on the concepts that most titles hold, and for a beginner's long list on papers that are drawn at random.
The model behind DEPENDS_ON is fitted to no pair of LectureBank concepts, so every pair is held out.
Citations come from acl-full-text; they are held out too unless the atlas was built with them.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, combinations
from pathlib import Path
from typing import Any

import numpy as np
from conceptatlas.ask.reading_lists.relevance import forms_of

from benchmarks.intervals import mean_interval
from benchmarks.quality.prerequisite_labels import read_set
from conceptatlas.ask.reading_lists.library import library_of
from conceptatlas.ask.reading_lists.planning import reading_list
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.retrieval.postings import best

Pair = tuple[str, str]
COMMON_SUBJECTS, PAPERS = 200, 500


def agreement(orders: Iterable[Sequence[str | None]], pairs: set[Pair]) -> dict[Pair, list[bool]]:
    """For each distinct pair (first, second), whether each order that holds both keeps to it."""
    verdicts: defaultdict[Pair, list[bool]] = defaultdict(list)
    for order in orders:
        for earlier, later in combinations([each for each in order if each], 2):
            right, wrong = (earlier, later) in pairs, (later, earlier) in pairs
            if right != wrong:
                verdicts[(earlier, later) if right else (later, earlier)].append(right)
    return dict(sorted(verdicts.items()))


def report(name: str, verdicts: dict[Pair, list[bool]]) -> None:
    """Each distinct pair counts once. The second figure counts it for each list, so a few pairs decide it."""
    shares, all_cases = [float(np.mean(each)) for each in verdicts.values()], list(chain(*verdicts.values()))
    by_case = f"{len(all_cases):>6} cases   {np.mean(all_cases):.3f}"
    print(f"{name:50}{len(shares):>6} pairs   {mean_interval(shares)}{by_case}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER")
    parser.add_argument("--atlas", type=Path, required=True, help="an atlas of the Anthology")
    arguments = parser.parse_args()
    snapshot = Snapshots(arguments.atlas).current()
    corpus = snapshot.corpus
    ids, uses = corpus.column("concepts", "id").to_pylist(), corpus.array("concepts", "uses")

    labelled = read_set(arguments.data / "prerequisites" / "lecturebank", snapshot.names)
    edges = labelled.in_atlas()
    true = zip(edges.target[labelled.true].tolist(), edges.source[labelled.true].tolist(), strict=True)
    prerequisites = {(ids[first], ids[second]) for first, second in true}
    # A step on "language model" is one on LectureBank's "language modeling".
    library, theirs = library_of(snapshot), set(labelled.concepts.tolist())
    as_theirs = {
        ids[form]: ids[row] for row in sorted(theirs) for form in forms_of(library, row) if form not in theirs
    }
    rows = {*theirs, *best(library.titles_with, COMMON_SUBJECTS).tolist()}
    subjects = sorted(ids[row] for row in rows if corpus.array("concepts", "listed")[row])
    shapes: list[dict[str, Any]] = [{}, {"level": "beginner"}, {"level": "beginner", "size": 50, "depth": 6}]
    lists = [reading_list(snapshot, subject, **shape) for subject in subjects for shape in shapes]
    # A paper's concepts come from several subjects, so its list holds pairs that no one subject's does.
    with_text = np.flatnonzero(library.by_document.sizes(np.arange(len(library))) >= 20)
    drawn = np.random.default_rng(0).choice(with_text, PAPERS, replace=False)
    lists += [reading_list(snapshot, library.text("documents", "id", row), **shapes[-1]) for row in drawn]
    print(f"{len(lists)} lists on {len(subjects)} subjects and {PAPERS} papers. Chance is 0.5.")

    steps = [[as_theirs.get(step.concept or "", step.concept) for step in each.steps] for each in lists]
    report("LectureBank: the prerequisite's step is first", agreement(steps, prerequisites))
    commonness = dict(zip(ids, uses.tolist(), strict=True))
    by_use = [sorted(filter(None, order), key=lambda concept: -commonness[concept]) for order in steps]
    report("  the same steps, the most used concept first", agreement(by_use, prerequisites))

    with (arguments.data / "acl-full-text" / "citations.csv").open(encoding="utf-8", newline="") as file:
        citations = {(row["cited"], row["citing"]) for row in csv.DictReader(file)}
    print(f"The atlas holds {len(corpus.array('citations', 'source')):,} citations.")
    papers = [[entry.id for entry in each.entries] for each in lists]
    report("Citations: the cited paper is first", agreement(papers, citations))
    within = [[entry.id for entry in each.entries_of(step)] for each in lists for step in each.steps]
    report("  within a step", agreement(within, citations))


if __name__ == "__main__":
    main()
