"""How long a question takes in an open atlas, beside bm25s on the same papers and queries.

python -m benchmarks.speed.questions DATA RICH_ANTHOLOGY [--titles 200]
"""

import argparse
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import bm25s
import numpy as np
import Stemmer

from benchmarks.files import json_lines
from benchmarks.record import record
from conceptatlas import Atlas, NotFoundError

TITLES, WARM_UP = 200, 10
PAPERS = """MATCH (d:Document) WHERE d.title <> ''
RETURN d.id AS id, d.title AS title, d.abstract AS abstract ORDER BY id"""


def peer(texts: list[str]) -> Callable[[str], object]:
    tokenize = partial(
        bm25s.tokenize, stopwords="en", stemmer=Stemmer.Stemmer("english"), show_progress=False
    )
    retriever = bm25s.BM25()
    retriever.index(tokenize(texts), show_progress=False)
    return lambda query: retriever.retrieve(tokenize([query]), k=10, show_progress=False)


def milliseconds(ask: Callable[[str], object], questions: Sequence[str]) -> list[float]:
    spent = []
    for question in questions:
        started = time.perf_counter()
        with suppress(NotFoundError):
            ask(question)
        spent.append(time.perf_counter() - started)
    return list(1000 * np.percentile(spent[WARM_UP:], [50, 95]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("atlas", type=Path)
    parser.add_argument("--titles", type=int, default=TITLES)
    given = parser.parse_args()
    with Atlas.open(given.atlas) as atlas:
        papers = atlas.cypher(PAPERS)
        drawn = [
            papers[row] for row in np.random.default_rng(0).permutation(len(papers))[: given.titles + WARM_UP]
        ]
        keywords = [
            query for each in json_lines(given.data / "reading-lists.jsonl") for query in each["queries"]
        ]
        queries = [*(paper["title"] for paper in drawn), *keywords]
        texts = [f"{paper['title']} {paper['abstract'] or ''}" for paper in papers]
        record(
            "questions",
            title="Questions in an open atlas",
            method=f"{len(queries) - WARM_UP} titles and keyword queries, each asked once, of {len(papers):,} papers.",
            columns={"Milliseconds": "", "Median": ".1f", "95th percentile": ".1f"},
            rows=[
                ["Reading list", *milliseconds(atlas.reading_list, queries)],
                ["Search", *milliseconds(atlas.search, queries)],
                ["Similar papers", *milliseconds(atlas.similar, [paper["id"] for paper in drawn])],
                ["`bm25s`, giving row numbers", *milliseconds(peer(texts), queries)],
            ],
            trial=given.titles != TITLES,
        )


if __name__ == "__main__":
    main()
