"""How long a reading list takes from a cold start and in an open atlas, beside a search for the same words.

python -m benchmarks.speed.reading_lists --atlas DIR
"""

import argparse
import resource
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks.processes import machine, measure
from conceptatlas import Atlas

QUERIES = (
    "neural machine translation",
    "dependency parsing",
    "coreference resolution",
    "question answering",
    "BERT",
    "fake news detection, fact checking, media bias",
)


def cold(command: str, query: str, atlas: Path, runs: int) -> tuple[float, float]:
    """The median seconds of a new process: on the clock, and of the processor."""
    walls, processors = [], []
    for _ in range(runs):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        walls.append(measure(command, query, "--atlas", atlas).seconds)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        processors.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return median(walls), median(processors)


def warm(ask: Callable[[], object], runs: int) -> tuple[float, float]:
    ask()
    walls, processors = [], []
    for _ in range(runs):
        wall, processor = time.perf_counter(), time.process_time()
        ask()
        walls.append(time.perf_counter() - wall)
        processors.append(time.process_time() - processor)
    return median(walls), median(processors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--atlas", type=Path, required=True, help="an atlas of the Anthology")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    path, runs = arguments.atlas, arguments.runs
    print(f"{machine()}. Seconds on the clock (and of the processor), the median of {runs}.")
    print(f"{'':48}{'list, cold':16}{'list, warm':16}{'search, cold':16}search, warm")
    with Atlas.open(path) as atlas:
        for query in QUERIES:
            times = (
                cold("reading-list", query, path, runs),
                warm(partial(atlas.reading_list, query), runs),
                cold("search", query, path, runs),
                warm(partial(atlas.search, query), runs),
            )
            cells = "".join(f"{f'{wall:.2f} ({processor:.2f})':16}" for wall, processor in times)
            print(f"{query:48}{cells}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
