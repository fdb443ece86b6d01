"""Random kills during builds on Celery, Redis and Neo4j, and a check that nothing is lost.

    python -m benchmarks.robustness.soak [--kills 100] [--seed 0]

Each round changes the example atlas (a build with another seed, an add or a removal) twice: once undisturbed
in this process, and once through the stack while the command, a worker, a task's process, Redis or Neo4j is
killed at random moments. After every kill the atlas must answer with whole maps. At the end of every round its
tables, and all that Neo4j holds, must equal the undisturbed ones. The seed fixes the victims and the delays.
"""

import argparse
import contextlib
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.processes import COMMAND, machine, measure
from benchmarks.robustness.whole_maps import broken_maps
from conceptatlas import Atlas
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.example import EXAMPLE_PAPERS, example_ids
from conceptatlas.store.graph_access import connect_neo4j
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_graphdb.neo4j.difference import difference
from conceptatlas_graphdb.neo4j.tables import read_tables
from conceptatlas_graphdb.tables import conform
from scripts.services.ports import free_port
from scripts.services.stack import Stack

# Neo4j is rarely picked only because it takes long to start.
VICTIMS = {"command": 10, "worker": 4, "task process": 3, "Redis": 2, "Neo4j": 1}
KILLS_PER_ROUND = 10
LONGEST_DELAY_SECONDS = 4.0


def kill(victim: str, command: subprocess.Popen[bytes], stack: Stack, draw: random.Random) -> None:
    name = f"worker-{draw.randint(1, stack.workers)}"
    worker = stack.daemon(name).process()
    assert worker is not None, f"{name} ended by itself"
    if victim == "command":
        command.kill()
        command.wait()
    elif victim == "worker":
        stack.daemon(name).kill()
        stack.start_workers()
    elif victim == "task process":
        while not (children := worker.children()):
            time.sleep(0.1)
        with contextlib.suppress(psutil.NoSuchProcess):
            children[0].send_signal(signal.SIGKILL)
    elif victim == "Redis":
        stack.daemon("redis").kill()
        stack.start_redis()
    else:
        stack.neo4j.kill()
        stack.neo4j.start()


def is_whole(atlas: Atlas) -> bool:
    mapped = atlas.cypher("MATCH (d:Document)-[:MENTIONS]->() RETURN count(DISTINCT d) AS documents")
    return mapped[0]["documents"] == atlas.info()["documents"] and not broken_maps(atlas)


def disturbed_run(arguments: list[str], stack: Stack, draw: random.Random, most: int) -> list[str]:
    """Runs the command until it has ended well, and returns who was killed on the way."""
    killed: list[str] = []
    environment = os.environ | stack.environment()
    with Atlas.open(stack.atlas) as atlas:
        for _ in range(most + 3):
            command = subprocess.Popen(
                [*COMMAND, *arguments], env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            )
            assert command.stderr
            while command.returncode is None and len(killed) < most:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    command.wait(draw.uniform(0.5, LONGEST_DELAY_SECONDS))
                if command.returncode is None:
                    killed += draw.choices(list(VICTIMS), list(VICTIMS.values()))
                    kill(killed[-1], command, stack, draw)
                    if not (is_whole(atlas) and atlas.reading_list("machine translation").entries):
                        sys.exit(f"The atlas is not whole after killing: {killed[-1]}.")
            errors = command.communicate()[1].decode()
            if "Traceback" in errors:
                sys.exit(errors)
            if command.returncode == 0:
                return killed
            if command.returncode > 0:
                print(f"  The command stopped, and is run again. {errors.splitlines()[-1]}")
    sys.exit(f"conceptatlas {arguments[0]} did not finish.")


def rows_that_differ(undisturbed: Path, stack: Stack) -> int:
    expected, stored = (
        conform(GraphView(Snapshots(path).current().artifacts).tables())
        for path in (undisturbed, stack.atlas)
    )
    with contextlib.closing(connect_neo4j(stack.neo4j.address)) as graph:
        served = read_tables(graph.connection, 30)
    return sum(len(rows) for held in (stored, served) for rows in difference(held, expected).values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    draw, kills, started = random.Random(options.seed), Counter[str](), time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        undisturbed = Atlas.build(Path(folder, "undisturbed"), EXAMPLE_PAPERS, text_vectors=False).path
        stack = Stack(
            Path(folder, "services"), shutil.copytree(undisturbed, Path(folder, "atlas")), free_port()
        )
        stack.neo4j.quick_start = True
        try:
            os.environ["NEO4J_PASSWORD"] = stack.start()["NEO4J_PASSWORD"]
            rounds = 0
            while kills.total() < options.kills:
                arguments = [
                    ["build", "--seed", str(rounds + 1)],
                    ["remove", *draw.sample(sorted(example_ids()), 10)],
                    ["add", str(EXAMPLE_PAPERS)],
                ][rounds % 3]
                measure(*arguments, "--atlas", undisturbed)
                killed = disturbed_run(
                    arguments, stack, draw, min(KILLS_PER_ROUND, options.kills - kills.total())
                )
                kills.update(killed)
                rounds += 1
                differing = rows_that_differ(undisturbed, stack)
                print(
                    f"Round {rounds}, {arguments[0]}: {len(killed)} kills, {differing} rows differ.",
                    flush=True,
                )
                if differing:
                    sys.exit(1)
        finally:
            stack.stop()
    print(f"{kills.total()} kills ({dict(kills)}) in {rounds} rounds, and nothing was lost.")
    print(f"{time.monotonic() - started:.0f} s on {machine()}.")


if __name__ == "__main__":
    main()
