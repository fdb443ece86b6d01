"""A default build of a million papers, and then small changes to it on Neo4j.

    python -m benchmarks.speed.scale build DATA/acl NEW_FOLDER [--papers 1000000]
    python -m benchmarks.speed.scale change DATA/labelled/arxiv_cs6.jsonl.gz THAT_FOLDER

The papers are made from the Anthology's sentences. It needs about 20 GB of disk.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from benchmarks.processes import gigabytes_in, measure, steps_of
from benchmarks.record import record
from benchmarks.speed.changes import ADDED, EDITS, timed_changes, write_new_papers
from benchmarks.speed.task_times import task_times
from conceptatlas import Atlas
from conceptatlas.analyse.stages import ONCE
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import Document
from conceptatlas.store.neo4j_server import server_in

PAPERS = 1_000_000
PAPERS_PER_FILE = 10_000
FIELDS = ("id", "title", "abstract", "year", "authors", "venue", "booktitle", "url")
_SENTENCE_END = re.compile(r"(?<=[.?!]) (?=[A-Z])")


def made_papers(real: Sequence[Document], chance: random.Random) -> Iterator[Document]:
    """Endless papers, each with a real one's year, venue and number of sentences.

    The sentences come from papers of that venue and year, which keeps subjects and trends. A title joins the
    halves of two, so that none repeats and new phrases keep coming. Authors grow in step with papers.
    """
    sentences = {paper.id: _SENTENCE_END.split(paper.abstract) if paper.abstract else [] for paper in real}
    pools: defaultdict[tuple[str, int | None], list[str]] = defaultdict(list)
    for paper in real:
        pools[paper.venue, paper.year] += sentences[paper.id]
    titles = set()
    for number in count():
        model = real[number % len(real)]
        first, second = model.title.split(), chance.choice(real).title.split()
        title = " ".join(first[: len(first) // 2 + 1] + second[len(second) // 2 + 1 :])
        if title.lower() in titles:
            continue
        titles.add(title.lower())
        yield replace(
            model,
            id=f"made-{number:08}",
            title=title,
            abstract=" ".join(chance.sample(pools[model.venue, model.year], len(sentences[model.id]))),
            authors=tuple(f"{name} {chr(ord('A') + number // len(real) % 26)}." for name in model.authors),
            url=f"https://example.org/made-{number:08}",
        )


def write_corpus(papers: Iterable[Document], folder: Path) -> None:
    folder.mkdir()
    lines = (json.dumps({name: getattr(paper, name) for name in FIELDS}) + "\n" for paper in papers)
    for number, text in enumerate(iter(lambda: "".join(islice(lines, PAPERS_PER_FILE)), "")):
        (folder / f"{number:04}.jsonl").write_text(text, encoding="utf-8")


def build(source: Path, folder: Path, papers: int) -> None:
    folder.mkdir()
    made = made_papers(read_sources([source]).documents, random.Random(0))
    write_corpus(islice(made, papers), folder / "corpus")
    del made
    with task_times() as (environment, seconds):
        run = measure("build", folder / "corpus", "--atlas", folder / "atlas", environment=environment)
    print(run.stdout, *steps_of(run), {stage: round(taken) for stage, taken in seconds.items()}, sep="\n")
    unsplit = run.own_cpu_seconds + sum(taken for stage, taken in seconds.items() if stage in ONCE)
    record(
        "scale",
        title="A million papers",
        method=(
            "One default build on two workers. The papers are made from the Anthology's sentences, so they bring fewer "
            "new phrases than real ones. Work is unsplit if one task, or the command itself, does all of it."
        ),
        columns={
            "Processor time, s": ",.0f",
            "Of that, unsplit": ".0%",
            "Memory, GB": ".1f",
            "Disk, GB": ".1f",
        },
        rows=[[run.cpu_seconds, unsplit / run.cpu_seconds, run.peak_gb, gigabytes_in(folder / "atlas")]],
        trial=papers != PAPERS,
    )


def change(source: Path, folder: Path) -> None:
    atlas, papers = folder / "atlas", write_new_papers(source, folder, batches=3)
    with Atlas.open(atlas) as opened:
        documents = opened.info()["documents"]
        try:
            seconds = timed_changes(
                atlas, papers, {"CONCEPTATLAS_GRAPH": opened.start_neo4j().address}, len(EDITS)
            )
        finally:
            if server := server_in(atlas):
                server.kill()
    record(
        "scale_changes",
        title="Changing a million papers",
        method=f"That atlas of {documents:,} papers on Neo4j, with the same changes as to the Anthology.",
        columns=dict.fromkeys((f"Add {ADDED} papers, s", "Median edit, s", "Slowest edit, s"), ".1f"),
        rows=[seconds],
        trial=documents < 0.95 * PAPERS,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("step", choices=("build", "change"))
    parser.add_argument("source", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--papers", type=int, default=PAPERS)
    options = parser.parse_args()
    if options.step == "build":
        build(options.source, options.folder, options.papers)
    else:
        change(options.source, options.folder)


if __name__ == "__main__":
    main()
