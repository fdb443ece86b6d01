"""Timing small changes as a user makes them: each is a command in a new process."""

import json
import statistics
from collections.abc import Mapping
from pathlib import Path

from benchmarks.processes import measure
from conceptatlas.read.sources import read_sources

ADDED = 100
# They name concepts that any atlas of the Anthology has.
EDITS = (
    ("rename", "word embedding", "word embedding proper"),
    ("require", "chatbot", "treebank"),
    ("name-topic", "t1", "First topic"),
    ("merge", "GloVe", "word2vec"),
    ("hide", "WordNet"),
)


def write_new_papers(source: Path, folder: Path, batches: int) -> list[Path]:
    papers = [each for each in read_sources([source]).documents if each.abstract or each.text]
    files = [folder / f"new-{batch}.jsonl" for batch in range(batches)]
    for batch, path in enumerate(files):
        records = (
            {
                "id": f"new-{paper.id}",
                "title": paper.title,
                "abstract": paper.abstract or paper.text,
                "year": 2024,
            }
            for paper in papers[batch :: len(papers) // ADDED][:ADDED]
        )
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return files


def timed_changes(atlas: Path, papers: list[Path], environment: Mapping[str, str], edits: int) -> list[float]:
    """The median seconds of an add; and the median and the most of the first `edits` edits, which follow."""

    def seconds(*arguments: str | Path) -> float:
        taken = measure(*arguments, "--atlas", atlas, environment=environment).seconds
        print(f"{taken:6.1f} s  {arguments[0]} {Path(arguments[1]).name}", flush=True)
        return taken

    adds, edited = (
        [seconds("add", each) for each in papers],
        [seconds("edit", *each) for each in EDITS[:edits]],
    )
    return [statistics.median(adds), statistics.median(edited), max(edited)]
