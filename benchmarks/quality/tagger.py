"""The tagger against its teacher, for judging new weights.

    python -m benchmarks.quality.tagger DATA TEACHER

TEACHER is a Python that has spaCy and `en_core_web_sm`. None of the texts compared was trained on.
"""

import argparse
import json
import subprocess
import tempfile
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.files import json_lines
from benchmarks.record import record
from conceptatlas.read.sources import read_sources
from conceptatlas_ml.phrases.candidates import following
from conceptatlas_ml.phrases.parsing import tag_words
from conceptatlas_ml.phrases.tags import Place
from conceptatlas_ml.phrases.tokens import tokenize

TEACHER_SCRIPT = Path(__file__).parents[2] / "scripts" / "train" / "teach_tagger.py"
COMPARED_TEXTS = 200


def teach(teacher: Path, texts: list[str]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "texts.jsonl"), Path(folder, "taught.jsonl")
        lines = (json.dumps({"text": " ".join(text.split())}) + "\n" for text in texts)
        source.write_text("".join(lines), encoding="utf-8")
        subprocess.run([teacher, TEACHER_SCRIPT, source, target], check=True)
        return json_lines(target)


def noun_phrase_f1(taught: list[dict[str, Any]], title_case: bool = False) -> float:
    """Exact matches of spans of our words. The teacher always sees the text as it was written."""
    tokenized = [tokenize("\n" + (_title_case(r["text"]) if title_case else r["text"])) for r in taught]
    wanted, offset = set(), 0
    for answer, text in zip(taught, tokenized, strict=True):
        starts = (text.word_starts - 1).tolist()
        for start, end in answer["noun_phrases"]:
            wanted.add((offset + bisect_right(starts, start) - 1, offset + bisect_left(starts, end) - 1))
        offset += len(starts)
    places = tag_words(tokenized).places
    member = places != Place.OUTSIDE
    continued = member & following(places == Place.INSIDE)
    firsts = np.flatnonzero(member & ~np.roll(continued, 1))
    found = set(zip(firsts.tolist(), np.flatnonzero(member & ~continued).tolist(), strict=True))
    return 2 * len(found & wanted) / (len(found) + len(wanted))


def _title_case(text: str) -> str:
    words = text.split(" ")
    return " ".join(
        word[0].upper() + word[1:] if len(word) > 3 and word.isascii() else word for word in words
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("teacher", type=Path)
    given = parser.parse_args()
    anthology = sorted(read_sources([given.data / "acl"]).documents, key=lambda paper: paper.id)
    older = [each.abstract for each in anthology if (each.year or 0) < 2016 and " the " in each.abstract]
    sets = {
        "Anthology": older[:: len(older) // COMPARED_TEXTS],
        "Inspec": [each["text"] for each in json_lines(given.data / "keyphrases/inspec.jsonl.gz")],
        "SciFact": [each["text"] for each in json_lines(given.data / "retrieval/scifact/corpus.jsonl.gz")],
    }
    taught = {name: teach(given.teacher, texts[:COMPARED_TEXTS]) for name, texts in sets.items()}
    record(
        "tagger",
        title="Noun phrases",
        method=f"F1 against the tagger's teacher, spaCy's `en_core_web_sm`, on {COMPARED_TEXTS} abstracts of each set.",
        columns={"Set": "", "As written": ".2f", "In Title Case": ".2f"},
        rows=[
            [name, noun_phrase_f1(own), noun_phrase_f1(own, title_case=True)] for name, own in taught.items()
        ],
        seen_in_tuning="no",
    )


if __name__ == "__main__":
    main()
