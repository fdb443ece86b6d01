"""A default build from nothing, the first load into Neo4j, and small changes on either back end.

    python -m benchmarks.speed.build DATA/acl DATA/labelled/arxiv_cs6.jsonl.gz [--keep NEW_FOLDER]

The second file has other papers, to add. The last release does the same in the same run, with fewer changes.
"""

import argparse
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from benchmarks.processes import gigabytes_in, measure, steps_of
from benchmarks.record import Cell, record
from benchmarks.released import COMMIT, released_environment
from benchmarks.speed.changes import ADDED, EDITS, timed_changes, write_new_papers
from conceptatlas.store.neo4j_server import Neo4jServer
from scripts.services.ports import free_port

FIGURES = (
    "Build, s",
    "Of that, until questions are answered, s",
    "Memory, GB",
    "Disk, GB",
    *(f"Embedded: {each}, s" for each in (f"add {ADDED} papers", "median edit", "slowest edit")),
    *(f"Neo4j: {each}, s" for each in ("first load", f"add {ADDED} papers", "median edit", "slowest edit")),
)


def figures(
    source: Path, atlas: Path, papers: list[Path], edits: int, environment: Mapping[str, str]
) -> list[Cell]:
    build = measure("build", source, "--atlas", atlas, environment=environment)
    print(*steps_of(build), sep="\n", flush=True)
    ready = re.search(r"ready for questions.*\n\[ *(\d+) s\]", build.stderr)
    found: list[Cell] = [
        build.seconds,
        float(ready[1]) if ready else build.seconds,
        build.peak_gb,
        gigabytes_in(atlas),
    ]
    with tempfile.TemporaryDirectory() as folder:
        found += timed_changes(shutil.copytree(atlas, Path(folder, "embedded")), papers, environment, edits)
        server, copy = (
            Neo4jServer(Path(folder, "neo4j"), free_port()),
            shutil.copytree(atlas, Path(folder, "served")),
        )
        try:
            server.start()
            served = {**environment, "CONCEPTATLAS_GRAPH": server.address, "NEO4J_PASSWORD": server.password}
            found.append(measure("publish", "--atlas", copy, environment=served).seconds)
            return [*found, *timed_changes(copy, papers, served, edits)]
        finally:
            server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("new_papers", type=Path)
    parser.add_argument(
        "--keep", type=Path, help="where both atlases stay, for other benchmarks; must not exist"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, released_environment() as released:
        folder = options.keep or Path(scratch, "atlases")
        folder.mkdir()  # A build in a folder that has one would resume.
        papers = write_new_papers(options.new_papers, Path(scratch), batches=3)
        ours = figures(options.source, folder / "now", papers, len(EDITS), {})
        theirs = figures(options.source, folder / COMMIT, papers[:1], 1, released)
    record(
        "build",
        title="Building and changing the Anthology",
        method=(
            f"95,336 papers, one run; memory is all processes together. An add is the median of three, and the edits "
            f"are one of each kind; {COMMIT} made one of each, and no text vectors. Neo4j shares the cores."
        ),
        columns={"": "", "Now": ".3g", COMMIT: ".3g"},
        rows=zip(FIGURES, ours, theirs, strict=True),
    )


if __name__ == "__main__":
    main()
