"""How long a warm search takes, beside bm25s on the same papers and queries.

    python -m benchmarks.speed.search DATA_FOLDER ATLAS [--sampled-vectors N]

The queries are the keyword queries of DATA_FOLDER/reading-lists.jsonl and the titles of 200 random papers.
Each is asked once, after ten others have warmed the atlas. For an atlas with no text vectors,
--sampled-vectors embeds N papers and N concepts, and repeats their vectors to the atlas's size: the work for a query is
that of a real index, though the hits are not.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import bm25s
import numpy as np
import Stemmer

from conceptatlas.ask.search.searching import search, similar
from conceptatlas.store.artifact import write_artifact
from conceptatlas.store.graph_access import GraphAccess
from conceptatlas.store.snapshot import Snapshot, Snapshots
from conceptatlas_ml.retrieval.name_vectors import as_levels
from conceptatlas_ml.retrieval.neighbours import VectorIndex
from conceptatlas_ml.vectors.encoder import load_encoder

TITLES, WARM_UP = 200, 10


def with_sampled_vectors(snapshot: Snapshot, count: int, scratch: Path) -> Snapshot:
    texts = snapshot.corpus.column("texts", "text")
    random, encoder = np.random.default_rng(0), load_encoder()
    sample = encoder.encode(texts.take(random.choice(len(texts), count)).to_pylist()).astype(np.float16)
    arrays = VectorIndex.build(sample[random.integers(count, size=len(texts))]).arrays()
    names = snapshot.corpus.column("concepts", "name")
    levels = as_levels(encoder.encode_phrases(names.take(random.choice(len(names), count)).to_pylist()))
    arrays["name_levels"] = levels[random.integers(count, size=len(names))]
    files = {f"{name}.npy": array for name, array in (arrays | {"signature": encoder.signature}).items()}
    artifacts = {**snapshot.artifacts, "text_index": write_artifact(scratch, "derived/text_index", files)}
    return Snapshot(snapshot.folder, replace(snapshot.generation, artifacts=artifacts), GraphAccess(None))


def peer(snapshot: Snapshot) -> Callable[[str], object]:
    tokenize = partial(
        bm25s.tokenize, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
    )
    retriever = bm25s.BM25()
    retriever.index(tokenize(snapshot.corpus.column("texts", "text").to_pylist()), show_progress=False)
    return lambda query: retriever.retrieve(tokenize([query]), k=10, show_progress=False)


def report(name: str, ask: Callable[[str], object], questions: Sequence[str]) -> None:
    spent = []
    for question in questions:
        processor, clock = time.process_time(), time.perf_counter()
        ask(question)
        spent.append((time.process_time() - processor, time.perf_counter() - clock))
    figures = 1000 * np.percentile(spent[WARM_UP:], [50, 95], axis=0).T.ravel()
    print(f"{name:44}{''.join(f'{figure:12.1f}' for figure in figures)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("atlas", type=Path)
    parser.add_argument("--sampled-vectors", type=int, metavar="N")
    options = parser.parse_args()
    snapshot = Snapshots(options.atlas).current()
    papers = snapshot.corpus.table("documents", ["id", "title"])
    drawn = papers.take(np.random.default_rng(0).permutation(len(papers))[: TITLES + WARM_UP]).to_pydict()
    lists = map(json.loads, (options.data / "reading-lists.jsonl").read_text(encoding="utf-8").splitlines())
    queries = [*filter(None, drawn["title"]), *(query for each in lists for query in each["queries"])]

    print(f"{len(papers):,} papers, {len(queries) - WARM_UP} queries; milliseconds")
    print(f"{'':44}{''.join(f'{name:>12}' for name in ('CPU median', 'CPU p95', 'wall median', 'wall p95'))}")
    with TemporaryDirectory() as scratch:
        atlases = {"real vectors" if "text_index" in snapshot.artifacts else "no vectors": snapshot}
        if options.sampled_vectors:
            atlases["sampled vectors"] = with_sampled_vectors(
                snapshot, options.sampled_vectors, Path(scratch)
            )
        for name, atlas in atlases.items():
            report(f"search, {name}", partial(search, atlas), queries)
            report(f"search with filters, {name}", partial(search, atlas, since=2015, topic="t1"), queries)
            report(f"more like this, {name}", partial(similar, atlas), drawn["id"])
    report("bm25s, which gives only row numbers", peer(snapshot), queries)


if __name__ == "__main__":
    main()
