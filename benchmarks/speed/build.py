"""The time and memory of a build from nothing, each stage's share, and then the time to add 100 papers.

    python -m benchmarks.speed.build DATA/acl --atlas NEW_FOLDER [--new-papers FILE] [--stack]

With --stack, two Celery workers then build the same papers into Neo4j, and the two atlases are compared.
"""

import argparse
import json
import os
import shutil
import statistics
import tempfile
import threading
import time
from collections.abc import Mapping
from pathlib import Path

from benchmarks.processes import Measured, machine, measure, steps_of
from conceptatlas import Atlas
from conceptatlas.read.sources import read_sources
from scripts.services.ports import free_port
from scripts.services.stack import Stack

SUBJECTS = (
    "neural machine translation",
    "dependency parsing",
    "coreference resolution",
    "question answering",
    "BERT",
)
ADDED = 100


def timed_build(source: Path, atlas: Path, environment: Mapping[str, str]) -> Measured:
    build = measure("build", source, "--atlas", atlas, "--no-text-vectors", environment=environment)
    print(build.stdout, end="")
    print(*steps_of(build), sep="\n")
    return build


def timed_add(papers: Path, atlas: Path, environment: Mapping[str, str]) -> None:
    """A reader asks for a map and a search five times a second all the while."""
    waits, faults, done = [], [], threading.Event()
    with Atlas.open(atlas, graph=environment.get("CONCEPTATLAS_GRAPH")) as reader:
        before = reader.info()["documents"]

        def read() -> None:
            while not done.wait(0.2):
                started = time.perf_counter()
                try:
                    reader.concept_map(reader.search(SUBJECTS[0])[0].id)
                except Exception as fault:
                    faults.append(fault)
                waits.append(time.perf_counter() - started)

        thread = threading.Thread(target=read)
        thread.start()
        try:
            add = measure("add", papers, "--atlas", atlas, environment=environment)
        finally:
            done.set()
            thread.join()
        added = reader.info()["documents"] - before
    print(
        f"Adding {added} papers: {add.seconds:.1f} s. Meanwhile {len(waits)} reads, {len(faults)} failed, "
        f"median {statistics.median(waits) * 1000:.0f} ms, slowest {max(waits) * 1000:.0f} ms."
    )
    print(*steps_of(add), sep="\n")


def write_new_papers(source: Path, path: Path) -> None:
    papers = [each for each in read_sources([source]).documents if each.abstract or each.text]
    with path.open("w", encoding="utf-8") as file:
        for paper in papers[:: len(papers) // ADDED][:ADDED]:
            fields = {"title": paper.title, "abstract": paper.abstract or paper.text, "year": 2024}
            print(json.dumps({"id": f"new-{paper.id}", **fields}), file=file)


def compare(embedded: Path, served: Path, graph: str) -> None:
    with Atlas.open(embedded) as local, Atlas.open(served, graph=graph) as neo4j:
        counts = all(local.info()[kind] == neo4j.info()[kind] for kind in ("nodes", "edges"))
        lists = sum(local.reading_list(subject) == neo4j.reading_list(subject) for subject in SUBJECTS)
    print(f"Counts equal the embedded atlas's: {counts}. Equal reading lists: {lists} of {len(SUBJECTS)}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument(
        "--atlas", type=Path, required=True, help="must not exist; it is kept for other benchmarks"
    )
    parser.add_argument("--new-papers", type=Path, help=f"a file with {ADDED} or more other papers, to add")
    parser.add_argument("--stack", action="store_true")
    options = parser.parse_args()
    if options.atlas.exists():
        parser.error(f"{options.atlas} exists, and a build there would resume.")
    print(machine())
    local = timed_build(options.source, options.atlas, {})
    print(f"Local build: {local.seconds:.0f} s, {local.peak_gb:.1f} GB at its peak.", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        papers = scratch / "new.jsonl"
        if options.new_papers:
            write_new_papers(options.new_papers, papers)
            timed_add(papers, shutil.copytree(options.atlas, scratch / "copy"), {})
        if not options.stack:
            return
        stack = Stack(scratch / "services", scratch / "atlas", free_port())
        try:
            environment = stack.start()
            os.environ["NEO4J_PASSWORD"] = environment["NEO4J_PASSWORD"]
            served = timed_build(options.source, stack.atlas, environment)
            publish = steps_of(served)[-1].seconds
            ratio = (served.seconds - publish) / local.seconds
            print(
                f"Two workers: {served.seconds:.0f} s. Publish: {publish:.0f} s. The rest: {ratio:.2f} of local."
            )
            compare(options.atlas, stack.atlas, stack.neo4j.address)
            if options.new_papers:
                timed_add(papers, stack.atlas, environment)
        finally:
            stack.stop()


if __name__ == "__main__":
    main()
