"""How many of the top 10 hits for a question in everyday words are on its subject.

    python -m benchmarks.quality.everyday_search ATLAS

ATLAS is the Anthology. The questions are model-written, and the hits model-labelled from their titles.
A hit that has no label counts as off the subject, and is printed so that it can be labelled.
"""

import argparse
import json
from pathlib import Path

from conceptatlas import Atlas

LABELS = Path(__file__).parent.parent / "labels" / "everyday_questions.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("atlas", type=Path)
    counts = []
    with Atlas.open(parser.parse_args().atlas) as atlas:
        for labelled in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
            hits = atlas.search(labelled["question"])
            counts.append(sum(hit.id in labelled["on"] for hit in hits))
            print(f"{counts[-1]:2}  {labelled['question']}")
            for hit in hits:
                if hit.id not in labelled["on"] + labelled["off"]:
                    print(f"      unlabelled: {hit.id}  {hit.title}")
    print(
        f"Mean {sum(counts) / len(counts):.1f} of 10; {sum(n >= 7 for n in counts)} of {len(counts)} have 7."
    )


if __name__ == "__main__":
    main()
