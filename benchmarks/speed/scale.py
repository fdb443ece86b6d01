"""Each step's time and memory as the corpus grows tenfold.

    python -m benchmarks.speed.scale DATA/acl [--sizes 1000 10000 95000 950000] [--scratch FOLDER]

Up to the source's own size, a corpus is a sample of it. A larger one is made from its sentences.
950,000 papers need about 10 GB of disk.
"""

import argparse
import json
import random
import re
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice, pairwise
from pathlib import Path

from benchmarks.processes import machine, measure, steps_of
from conceptatlas import Atlas
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import Document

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


def write_corpora(source: Path, sizes: Sequence[int], folder: Path) -> None:
    real = read_sources([source]).documents
    for size in sizes:
        chance = random.Random(0)
        papers = chance.sample(real, size) if size <= len(real) else islice(made_papers(real, chance), size)
        write_corpus(papers, folder / str(size))


def timed_build(corpus: Path, atlas: Path) -> float:
    build = measure("build", corpus, "--atlas", atlas, "--no-text-vectors")
    with Atlas.open(atlas) as built:
        info = built.info()
    disk = sum(path.stat().st_size for path in atlas.rglob("*") if path.is_file()) / 1e9
    print(
        f"{info['documents']:,} papers, {info['nodes']['Concept']:,} concepts, {sum(info['edges'].values()):,} edges: "
        f"{build.seconds:.0f} s, {build.peak_gb:.1f} GB of memory, {disk:.2f} GB of disk"
    )
    print(*steps_of(build), sep="\n", flush=True)
    shutil.rmtree(atlas)
    return build.seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 95_000, 950_000])
    parser.add_argument("--scratch", type=Path, help="where the corpora and atlases are put for the while")
    options = parser.parse_args()
    print(machine())
    with tempfile.TemporaryDirectory(dir=options.scratch) as folder:
        write_corpora(options.source, options.sizes, Path(folder))
        times = [timed_build(Path(folder, str(size)), Path(folder, "atlas")) for size in options.sizes]
    for (small, large), (before, after) in zip(pairwise(options.sizes), pairwise(times), strict=True):
        print(f"{large / small:.1f} times the papers ({large:,}) took {after / before:.1f} times as long.")


if __name__ == "__main__":
    main()
