"""A default build of a million papers, and small changes to it on Neo4j.

    python -m benchmarks.speed.scale DATA/acl DATA/labelled/arxiv_cs6.jsonl.gz [--papers 1000000] [--scratch FOLDER]

The papers are made from the Anthology's sentences. It needs about 20 GB of disk.
"""

import argparse
import json
import random
import re
import tempfile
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("new_papers", type=Path)
    parser.add_argument("--papers", type=int, default=PAPERS)
    parser.add_argument("--scratch", type=Path, help="where the corpus and the atlas stay; must not exist")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.scratch or Path(scratch, "scale")
        folder.mkdir()
        made = made_papers(read_sources([options.source]).documents, random.Random(0))
        write_corpus(islice(made, options.papers), folder / "corpus")
        del made
        rows = build_figures(folder / "corpus", folder / "atlas")
        print(*rows, sep="\n", flush=True)
        rows += change_figures(folder / "atlas", write_new_papers(options.new_papers, folder, batches=3))
    record(
        "scale",
        title="A million papers",
        method=(
            "One run. The papers are made from the Anthology's sentences, so they bring fewer new phrases than real "
            "ones would. Work is unsplit if one task does all of a stage, or the command's own process does it."
        ),
        columns={"": "", f"{options.papers:,} papers": ",.4g"},
        rows=rows,
        trial=options.papers != PAPERS,
    )


def build_figures(corpus: Path, atlas: Path) -> list[tuple[str, float]]:
    with task_times() as (environment, seconds):
        build = measure("build", corpus, "--atlas", atlas, environment=environment)
    print(*steps_of(build), {stage: round(taken) for stage, taken in seconds.items()}, sep="\n")
    unsplit = build.own_cpu_seconds + sum(taken for stage, taken in seconds.items() if stage in ONCE)
    return [
        ("Build, s", round(build.seconds)),
        ("Processor time, s", round(build.cpu_seconds)),
        ("Of that, unsplit, s", round(unsplit)),
        ("Memory, GB", round(build.peak_gb, 1)),
        ("Disk, GB", round(gigabytes_in(atlas), 1)),
    ]


def change_figures(atlas: Path, papers: list[Path]) -> list[tuple[str, float]]:
    with Atlas.open(atlas) as opened:
        try:
            served = {"CONCEPTATLAS_GRAPH": opened.start_neo4j().address}
            seconds = timed_changes(atlas, papers, served, len(EDITS))
        finally:
            if server := server_in(atlas):
                server.kill()
    names = (f"add {ADDED} papers", "median edit", "slowest edit")
    return [(f"Neo4j: {name}, s", round(taken, 1)) for name, taken in zip(names, seconds, strict=True)]


if __name__ == "__main__":
    main()
