"""The first load of an atlas into a new Neo4j on this machine, over Bolt and by `neo4j start`.

    python -m benchmarks.speed.publish FOLDER

FOLDER is what `benchmarks.speed.build --keep` left: the same papers' atlas by this code and by the last release.
"""

import argparse
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import psutil

from benchmarks.processes import measure, processor_seconds
from benchmarks.record import Cell, record
from benchmarks.released import COMMIT, released_environment
from conceptatlas.store.neo4j_server import Neo4jServer, server_in
from scripts.services.ports import free_port


def over_bolt(atlas: Path, environment: Mapping[str, str]) -> list[Cell]:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(atlas, Path(folder, "atlas"))
        server = Neo4jServer(Path(folder, "neo4j"), free_port())
        try:
            server.start()
            java = psutil.Process().children()
            idle = processor_seconds(java)
            login = {**environment, "NEO4J_PASSWORD": server.password}
            run = measure("publish", "--atlas", copy, "--graph", server.address, environment=login)
            return [run.seconds, run.cpu_seconds, processor_seconds(java) - idle]
        finally:
            server.kill()


def by_import(atlas: Path) -> list[Cell]:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(atlas, Path(folder, "atlas"))
        ports = ("--port", str(free_port()), "--browser-port", str(free_port()))
        try:
            return [measure("neo4j", "start", "--atlas", copy, *ports).seconds, None, None]
        finally:
            if server := server_in(copy):
                server.kill()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    with released_environment() as released:
        rows: list[list[Cell]] = [
            ["`publish`", *over_bolt(folder / "now", {})],
            [f"`publish`, {COMMIT}", *over_bolt(folder / COMMIT, released)],
            ["`neo4j start`", *by_import(folder / "now")],
        ]
    record(
        "publish",
        title="The first load into Neo4j",
        method=(
            "One run each. Both publishes go to a server that has just started, with the Java options of "
            "`neo4j start`, and that shares the cores. The time of `neo4j start` includes starting the server."
        ),
        columns={"Command": "", "Seconds": ".0f", "Client, CPU s": ".0f", "Server, CPU s": ".0f"},
        rows=rows,
    )


if __name__ == "__main__":
    main()
