"""How many of the top 10 hits for a question in everyday words are on its subject.

    python -m benchmarks.quality.everyday_search RICH_ANTHOLOGY

A hit that has no label is printed, so that it can be labelled in labels/everyday_questions.jsonl.
"""

import argparse
from pathlib import Path

from benchmarks.files import LABELS, json_lines
from benchmarks.intervals import mean_interval
from benchmarks.record import record
from conceptatlas import Atlas


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("atlas", type=Path)
    on_subject, unlabelled = [], 0
    with Atlas.open(parser.parse_args().atlas) as atlas:
        for labelled in json_lines(LABELS / "everyday_questions.jsonl"):
            hits = atlas.search(labelled["question"])
            on_subject.append(sum(hit.id in labelled["on"] for hit in hits))
            for hit in hits:
                if hit.id not in labelled["on"] + labelled["off"]:
                    unlabelled += 1
                    print(f"{labelled['question']}: {hit.id}  {hit.title}")
    record(
        "everyday_search",
        title="Search on the Anthology",
        method="Model-written questions in everyday words. Hits are model-labelled from their titles, and an "
        "unlabelled one counts as wrong.",
        columns={"Questions": "d", "Right, of the top 10": ".1f", "Unlabelled": ".1f"},
        rows=[[len(on_subject), mean_interval(on_subject), unlabelled / len(on_subject)]],
        seen_in_tuning="yes",
    )


if __name__ == "__main__":
    main()
