"""How long a reading list takes from a cold start and in an open atlas, beside a search for the same words.

python -m benchmarks.reading_speed --atlas DIR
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
RUNS = 3


def cold(command: str, query: str, atlas: Path) -> tuple[float, float]:
    """The median seconds of a new process: on the clock, and of the processor."""
    walls, processors = [], []
    for _ in range(RUNS):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        walls.append(measure(command, query, "--atlas", atlas).seconds)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        processors.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return median(walls), median(processors)


def warm(ask: Callable[[], object]) -> tuple[float, float]:
    walls, processors = [], []
    for _ in range(RUNS):
        wall, processor = time.perf_counter(), time.process_time()
        ask()
        walls.append(time.perf_counter() - wall)
        processors.append(time.process_time() - processor)
    return median(walls), median(processors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--atlas", type=Path, required=True, help="an atlas of the Anthology")
    path = parser.parse_args().atlas
    print(f"{machine()}. Seconds on the clock (and of the processor), the median of {RUNS} runs.")
    print(f"{'':48}{'list, cold':16}{'list, warm':16}{'search, cold':16}search, warm")
    with Atlas.open(path) as atlas:
        for query in QUERIES:
            times = (
                cold("reading-list", query, path),
                warm(partial(atlas.reading_list, query)),
                cold("search", query, path),
                warm(partial(atlas.search, query)),
            )
            cells = "".join(f"{f'{wall:.2f} ({processor:.2f})':16}" for wall, processor in times)
            print(f"{query:48}{cells}".rstrip(), flush=True)


if __name__ == "__main__":
    main()
