"""Whether reading lists' steps are taught, by the right lesson, and in LectureBank's order.

    python -m benchmarks.quality.reading_steps DATA RICH_ANTHOLOGY

labels/teaching.jsonl names the fitting sections of the two books for 40 basic concepts. It is model-labelled, from
the sections' titles.
"""

import argparse
import csv
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from benchmarks.files import LABELS, json_lines
from benchmarks.intervals import mean_interval, ratio_interval
from benchmarks.quality.papers import Papers
from benchmarks.record import Cell, record
from conceptatlas import Atlas

Pair = tuple[str, str]
BEST_LESSON = """MATCH (:Concept {id: $id})<-[e:TEACHES]-(d:Document {role: 'lesson'})
RETURN d.title AS title ORDER BY e.weight DESC, d.id LIMIT 1"""


def concept_ids(atlas: Atlas, names: Iterable[str]) -> dict[str, str]:
    """Of the names that the atlas knows."""
    snapshot = atlas._now()
    ids = snapshot.corpus.column("concepts", "id")
    return {
        name: ids[row].as_py() for name in names if (row := snapshot.names.find_concept(name)) is not None
    }


def agreement(orders: Iterable[Sequence[str]], pairs: set[Pair]) -> list[float]:
    """For each pair (first, second), the share of the orders with both that keep to it."""
    verdicts: defaultdict[Pair, list[bool]] = defaultdict(list)
    for order in orders:
        for earlier, later in combinations(order, 2):
            right, wrong = (earlier, later) in pairs, (later, earlier) in pairs
            if right != wrong:
                verdicts[(earlier, later) if right else (later, earlier)].append(right)
    return [float(np.mean(verdicts[pair])) for pair in sorted(verdicts)]


def steps(atlas: Atlas, lecturebank: Path) -> list[list[Cell]]:
    ids = concept_ids(atlas, (lecturebank / "concepts.txt").read_text(encoding="utf-8").splitlines())
    with (lecturebank / "pairs.csv").open(encoding="utf-8", newline="") as file:
        named = [(row["prerequisite"], row["concept"]) for row in csv.DictReader(file)]
    pairs = {(ids[first], ids[second]) for first, second in named if first in ids and second in ids}
    uses = {
        row["id"]: row["uses"] for row in atlas.cypher("MATCH (c:Concept) RETURN c.id AS id, c.uses AS uses")
    }
    lists = [atlas.reading_list(subject) for subject in sorted(uses.keys() & ids.values())]
    # Not the list's own steps: one that has nothing to read is only named there.
    readable = {
        row["id"] for row in atlas.cypher("MATCH ()-[:TEACHES|INTRODUCES]->(c) RETURN DISTINCT c.id AS id")
    }
    needed = (atlas.prerequisites(subject)[:3] for subject in sorted(uses.keys() & ids.values()))
    taught = [[each.id in readable for each in own] for own in needed]
    share = ratio_interval(list(map(sum, taught)), list(map(len, taught)))
    orders = [[step.concept for step in each.steps if step.concept and not step.theme] for each in lists]
    ours = agreement(orders, pairs)
    by_use = agreement([sorted(order, key=lambda concept: -uses[concept]) for order in orders], pairs)
    return [
        ["Top three prerequisites that have a reading", sum(map(len, taught)), share, None],
        ["Pairs of steps in LectureBank's order", len(ours), mean_interval(ours), mean_interval(by_use)],
    ]


def lessons(atlas: Atlas) -> list[Cell]:
    papers, labels = Papers(atlas), json_lines(LABELS / "teaching.jsonl")
    ids, ours, theirs = concept_ids(atlas, (label["concept"] for label in labels)), [], []
    for label in labels:
        best = atlas.cypher(BEST_LESSON, id=ids.get(label["concept"]))
        ours.append(any(row["title"] in label["lessons"] for row in best))
        hit = (papers.bm25(label["concept"]) * (papers.roles == "lesson")).argmax()
        theirs.append(papers.titles[hit] in label["lessons"])
    return [
        "Basic concepts with a fitting first lesson",
        len(labels),
        mean_interval(ours),
        mean_interval(theirs),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("atlas", type=Path)
    given = parser.parse_args()
    with Atlas.open(given.atlas) as atlas:
        rows = [*steps(atlas, given.data / "prerequisites" / "lecturebank"), lessons(atlas)]
    record(
        "reading_steps",
        title="A list's steps",
        method="Lists on the concepts of LectureBank (Li et al. 2019), whose pairs are in the prerequisite model's "
        "fit, from the Anthology with two books. The baselines are the commonest concept first, and BM25's best "
        "lesson. Fitting lessons are model-labelled.",
        columns={"Share of": "", "Count": "d", "Ours": ".2f", "Baseline": ".2f"},
        rows=rows,
        seen_in_tuning="yes",
    )


if __name__ == "__main__":
    main()
