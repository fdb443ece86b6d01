"""The tagger against its teacher, and the speed and coverage of concept finding.

    python -m benchmarks.quality.tagger DATA_FOLDER [--teacher PYTHON] [--papers N]

`--teacher` names a Python that has spaCy and `en_core_web_sm`. None of the texts compared was trained on.
"""

import argparse
import gzip
import json
import resource
import subprocess
import tempfile
import time
from bisect import bisect_left, bisect_right
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import running_text
from conceptatlas_ml.phrases.candidates import following
from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.lexicon import Lexicon, learn_lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.parsing import parse_texts, tag_words
from conceptatlas_ml.phrases.tags import Place
from conceptatlas_ml.phrases.tokens import tokenize

TEACHER_SCRIPT = Path(__file__).parents[2] / "scripts" / "train" / "teach_tagger.py"
COMPARED_TEXTS = 200
SHARD = 2000


def read_records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def teach(teacher: Path, texts: list[str]) -> tuple[list[dict[str, Any]], float]:
    """The teacher's output, and its CPU seconds."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "texts.jsonl"), Path(folder, "taught.jsonl")
        source.write_text("".join(json.dumps({"text": text}) + "\n" for text in texts), encoding="utf-8")
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        subprocess.run([teacher, TEACHER_SCRIPT, source, target], check=True)
        seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
        return [json.loads(line) for line in target.read_text(encoding="utf-8").splitlines()], seconds


def noun_phrase_f1(taught: list[dict[str, Any]], title_case: bool = False) -> float:
    """Exact matches of spans of our words. The teacher always sees the text as it was written."""
    tokenized = [tokenize("\n" + (_title_case(r["text"]) if title_case else r["text"])) for r in taught]
    wanted, offset = set(), 0
    for record, text in zip(taught, tokenized, strict=True):
        starts = (text.word_starts - 1).tolist()
        for start, end in record["noun_phrases"]:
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


def compare_with_teacher(teacher: Path, sets: dict[str, list[str]]) -> None:
    texts = [" ".join(text.split()) for texts in sets.values() for text in texts[:COMPARED_TEXTS]]
    taught, teacher_seconds = teach(teacher, texts)
    for number, name in enumerate(sets):
        part = taught[number * COMPARED_TEXTS :][:COMPARED_TEXTS]
        plain, recased = noun_phrase_f1(part), noun_phrase_f1(part, title_case=True)
        print(f"{name}: noun-phrase F1 {plain:.3f}, in Title Case {recased:.3f}")
    words = sum(len(tokenize(text).words) for text in texts)
    print(f"teacher: {words / teacher_seconds:,.0f} words a CPU second, loading included")


def time_stages(texts: list[str]) -> None:
    shards = [texts[start : start + SHARD] for start in range(0, len(texts), SHARD)]
    clock = [time.process_time()]
    parses = [parse_texts(shard) for shard in shards]
    clock.append(time.process_time())
    tables = learn_lexicon(parses).to_tables()
    clock.append(time.process_time())
    lexicon = Lexicon.from_tables(tables)
    lexicon.termhood(["language-model"])
    clock.append(time.process_time())
    mentions = sum(len(find_mentions(*shard, lexicon)) for shard in zip(parses, shards, strict=True))
    clock.append(time.process_time())
    words = sum(len(pc.list_flatten(shard["words"])) for shard in parses)
    print(f"{len(texts):,} papers, {words:,} words, {len(tables['terms']):,} terms, {mentions:,} mentions")
    for stage, seconds in zip(("parse", "lexicon", "load", "mentions"), np.diff(clock), strict=True):
        print(f"{stage}: {seconds:.1f} CPU seconds, {words / seconds:,.0f} words a second")


def keyphrase_coverage(records: list[dict[str, Any]]) -> None:
    """How many of the indexers' keyphrases that a text holds are among its candidates."""
    texts = [running_text(record["title"], record["text"]) for record in records]
    parses = parse_texts(texts)
    mentions = find_mentions(parses, texts, learn_lexicon([parses])).to_pylist()
    present = {
        (row, concept_id(keyphrase))
        for row, (record, text) in enumerate(zip(records, map(concept_id, texts), strict=True))
        for keyphrase in record["keyphrases"]
        if f"-{concept_id(keyphrase)}-" in f"-{text}-"
    }
    whole = [mention for mention in mentions if not mention["nested"]]
    choices = {
        "whole phrases": whole,
        "whole and nested": mentions,
        "whole phrases of termhood 0.5 or more": [m for m in whole if m["termhood"] >= 0.5],
    }
    for name, chosen in choices.items():
        found = {(mention["row"], concept_id(mention["spelling"])) for mention in chosen}
        hits = len(found & present)
        print(f"Inspec, {name}: recall {hits / len(present):.3f}, precision {hits / len(found):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--teacher", type=Path)
    parser.add_argument("--papers", type=int, help="time an even sample of about this many papers")
    arguments = parser.parse_args()
    anthology = sorted(read_sources([arguments.data / "acl"]).documents, key=lambda paper: paper.id)
    inspec = read_records(arguments.data / "keyphrases" / "inspec.jsonl.gz")
    if arguments.teacher:
        older = [p.abstract for p in anthology if (p.year or 0) < 2016 and " the " in p.abstract]
        scifact = read_records(arguments.data / "retrieval" / "scifact" / "corpus.jsonl.gz")
        sets = {
            "Anthology before 2016": older[:: len(older) // COMPARED_TEXTS],
            "Inspec": [record["text"] for record in inspec],
            "SciFact": [record["text"] for record in scifact],
        }
        compare_with_teacher(arguments.teacher, sets)
    keyphrase_coverage([record for record in inspec if record["split"] == "validation"])
    sample = anthology[:: max(1, len(anthology) // (arguments.papers or len(anthology)))]
    time_stages([running_text(paper.title, paper.abstract) for paper in sample])


if __name__ == "__main__":
    main()
