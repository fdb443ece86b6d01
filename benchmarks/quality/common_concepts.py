"""How many of the Anthology's most used concepts are junk, or repeat a more used one.

    python -m benchmarks.quality.common_concepts PLAIN_ANTHOLOGY

labels/common_concepts.json names each concept that is junk or sound, and each group of names for one idea.
"""

import argparse
import json
from pathlib import Path

from benchmarks.files import LABELS
from benchmarks.record import record
from conceptatlas import Atlas

MOST_USED = "MATCH (c:Concept) RETURN c.id AS id ORDER BY c.uses DESC, id LIMIT 500"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("atlas", type=Path)
    with Atlas.open(parser.parse_args().atlas) as atlas:
        ids = [row["id"] for row in atlas.cypher(MOST_USED)]
    labels = json.loads((LABELS / "common_concepts.json").read_bytes())
    junk, sound = (set(labels[name].split()) for name in ("junk", "sound"))
    repeats = {each for group in labels["same"] for each in [i for i in ids if i in group.split()][1:]}
    unlabelled = [each for each in ids if each not in junk | sound]
    print("Unlabelled:", *unlabelled)
    record(
        "common_concepts",
        title="Concepts",
        method="The Anthology's most used concepts, model-labelled.",
        columns=dict.fromkeys(("Concepts", "Junk", "Repeat another", "Unlabelled"), "d"),
        rows=[[len(ids), len(junk.intersection(ids)), len(repeats - junk), len(unlabelled)]],
        seen_in_tuning="yes",
    )


if __name__ == "__main__":
    main()
