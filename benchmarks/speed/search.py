"""How long a warm search takes, beside bm25s on the same papers and queries.

    python -m benchmarks.speed.search DATA_FOLDER ATLAS

The queries are the keyword queries of DATA_FOLDER/reading-lists.jsonl and the titles of 200 random papers.
Each is asked once, after ten others have warmed the atlas.
"""

import argparse
import json
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import bm25s
import numpy as np
import Stemmer

from conceptatlas.ask.search.searching import search, similar
from conceptatlas.store.snapshot import Snapshot, Snapshots

TITLES, WARM_UP = 200, 10


def peer(snapshot: Snapshot) -> Callable[[str], object]:
    tokenize = partial(
        bm25s.tokenize, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
    )
    retriever = bm25s.BM25()
    retriever.index(tokenize(snapshot.corpus.texts()["text"].to_pylist()), show_progress=False)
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
    options = parser.parse_args()
    snapshot = Snapshots(options.atlas).current()
    papers = snapshot.corpus.table("documents", ["id", "title"])
    drawn = papers.take(np.random.default_rng(0).permutation(len(papers))[: TITLES + WARM_UP]).to_pydict()
    lists = map(json.loads, (options.data / "reading-lists.jsonl").read_text(encoding="utf-8").splitlines())
    queries = [*filter(None, drawn["title"]), *(query for each in lists for query in each["queries"])]

    print(f"{len(papers):,} papers, {len(queries) - WARM_UP} queries; milliseconds")
    print(f"{'':44}{''.join(f'{name:>12}' for name in ('CPU median', 'CPU p95', 'wall median', 'wall p95'))}")
    report("search", partial(search, snapshot), queries)
    report("search with filters", partial(search, snapshot, since=2015, topic="t1"), queries)
    report("more like this", partial(similar, snapshot), drawn["id"])
    report("bm25s, which gives only row numbers", peer(snapshot), queries)


if __name__ == "__main__":
    main()
