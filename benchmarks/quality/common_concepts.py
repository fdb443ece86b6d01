"""How many of an atlas's most used concepts are junk, or repeat a more used one.

    python -m benchmarks.quality.common_concepts ATLAS...

The verdicts in benchmarks/labels/common_concepts.json are model-labelled, for the Anthology. It names each concept
that is junk, and each group of names for one idea. An atlas of any release will do, and is only read.
"""

import argparse
import json
from pathlib import Path

import pyarrow.parquet as pq

COUNT = 500
LABELS = Path(__file__).parents[1] / "labels" / "common_concepts.json"


def most_used(atlas: Path) -> list[str]:
    newest = max(atlas.glob("derived/corpus-*/concepts.parquet"), key=lambda path: path.stat().st_mtime)
    concepts = pq.read_table(newest, columns=["id", "uses"], filters=[("listed", "=", True)])
    return list(concepts.sort_by([("uses", "descending")])["id"][:COUNT].to_pylist())


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("atlases", type=Path, nargs="+")
    labels = json.loads(LABELS.read_text(encoding="utf-8"))
    junk, sound = (set(labels[name].split()) for name in ("junk", "sound"))
    for atlas in parser.parse_args().atlases:
        ids = most_used(atlas)
        repeats = [each for group in labels["same"] for each in [i for i in ids if i in group.split()][1:]]
        print(f"{atlas}: {len(junk.intersection(ids))} junk, {len(set(repeats) - junk)} repeats")
        print(f"  Not yet labelled: {' '.join(each for each in ids if each not in junk | sound) or 'none'}")


if __name__ == "__main__":
    main()
