"""Whether reading lists' steps are taught, and in the right order by LectureBank's pairs.

    python -m benchmarks.quality.reading_order DATA_FOLDER --atlas DIR

It asks for a default list and a beginner's on every LectureBank concept that the atlas holds, and on the concepts
that most titles hold.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, combinations
from pathlib import Path

import numpy as np

from benchmarks.intervals import mean_interval, ratio_interval
from benchmarks.quality.prerequisite_labels import read_set
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.planning import reading_list
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.retrieval.postings import best

Pair = tuple[str, str]
COMMON_SUBJECTS = 150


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
    library = snapshot.load(Library)
    papers = library.papers
    titled = np.bincount(papers.by_document.members[papers.by_document.weights > IN_TITLE])
    rows = {*labelled.concepts.tolist(), *best(titled, COMMON_SUBJECTS).tolist()}
    subjects = sorted(ids[row] for row in rows if corpus.array("concepts", "listed")[row])
    lists = [
        reading_list(snapshot, subject, level=level) for subject in subjects for level in (None, "beginner")
    ]
    print(f"{len(lists)} lists on {len(subjects)} subjects. Chance is 0.5.")
    for name, chosen in (("default", lists[::2]), ("beginner", lists[1::2])):
        taught = [
            [bool(each.entries_of(step)) for step in each.steps if step.kind == "prerequisite"]
            for each in chosen
        ]
        share = ratio_interval(list(map(sum, taught)), list(map(len, taught)))
        print(f"Prerequisite steps with a reading, {name}: {share}")

    steps = [[step.concept for step in each.steps if not step.theme] for each in lists]
    report("LectureBank: the prerequisite's step is first", agreement(steps, prerequisites))
    commonness = dict(zip(ids, uses.tolist(), strict=True))
    by_use = [sorted(filter(None, order), key=lambda concept: -commonness[concept]) for order in steps]
    report("  the same steps, the most used concept first", agreement(by_use, prerequisites))


if __name__ == "__main__":
    main()
