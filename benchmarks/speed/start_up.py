"""How long each command takes in a new process, beside the interpreter's own start.

    python -m benchmarks.speed.start_up --atlas ANTHOLOGY_ATLAS

The atlas's files are in the system's cache, since a first run is not counted.
"""

import argparse
import sys
from pathlib import Path
from statistics import median

from benchmarks.processes import COMMAND, measure_program
from benchmarks.record import record

QUESTIONS = (
    ("info",),
    ("topics",),
    ("reading-list", "neural machine translation"),
    ("reading-list", "dependency parsing"),
    ("reading-list", "BERT"),
    ("reading-list", "fake news detection, fact checking, media bias"),
    ("prerequisites", "neural machine translation"),
    ("search", "neural machine translation"),
    ("map", "N19-1423"),
    ("cypher", "MATCH (d:Document) RETURN count(d)"),
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--atlas", type=Path, required=True, help="an atlas of the Anthology")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    commands = {
        "(Python alone)": [sys.executable, "-c", "pass"],
        "--help": [*COMMAND, "--help"],
        **{" ".join(words): [*COMMAND, *words, "--atlas", str(options.atlas)] for words in QUESTIONS},
    }
    seconds = {
        name: [measure_program(*command).seconds for _ in range(options.runs + 1)][1:]
        for name, command in commands.items()
    }
    record(
        "start_up",
        title="Starting up",
        method=f"Each command in a new process on the Anthology, {options.runs} times, with its files in the cache.",
        columns={"Command": "", "Median seconds": ".2f", "Slowest": ".2f"},
        rows=[(name, median(each), max(each)) for name, each in seconds.items()],
        trial=options.runs < parser.get_default("runs"),
    )


if __name__ == "__main__":
    main()
