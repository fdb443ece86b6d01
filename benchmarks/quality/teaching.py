"""Whether a basic concept's best TEACHES lesson is one that a lecturer would assign, beside BM25's best lesson.

    python -m benchmarks.quality.teaching --atlas DIR

The atlas is the rich Anthology. labels/teaching.jsonl names the fitting sections of its two books for 40 concepts.
It is model-labelled, from the sections' titles.
"""

import argparse
import json
from pathlib import Path

from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.search.lexical import bm25_scores
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_ml.papers.role_names import Role

LABELS = Path(__file__).parents[1] / "labels" / "teaching.jsonl"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--atlas", type=Path, required=True)
    snapshot = Snapshots(parser.parse_args().atlas).current()
    library, ours, theirs = snapshot.load(Library), 0, 0
    is_lesson = library.papers.roles == Role.LESSON
    labels = [json.loads(line) for line in LABELS.read_text(encoding="utf-8").splitlines()]
    for label in labels:
        concept = snapshot.names.find_concept(label["concept"])
        teachers = (
            []
            if concept is None
            else snapshot.rows("concept_texts", id=library.text("concepts", "id", concept))
        )
        rows = [row for each in teachers if is_lesson[row := library.row("documents", each["id"])]]
        title = library.text("documents", "title", rows[0]) if rows else "none"
        hit = int((bm25_scores(snapshot, label["concept"]) * is_lesson).argmax())
        ours += title in label["lessons"]
        theirs += library.text("documents", "title", hit) in label["lessons"]
        if title not in label["lessons"]:
            print(f"Missed: {label['concept']} ({title})")
    print(f"Of {len(labels)} concepts: TEACHES {ours}, BM25 {theirs}.")


if __name__ == "__main__":
    main()
