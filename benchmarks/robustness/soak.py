"""Random kills of commands, workers, Redis and Neo4j during every kind of change, and a check that nothing is lost.

    python -m benchmarks.robustness.soak [--kills 300] [--seed 0]

Each round makes one change to some of the example papers twice: undisturbed, and then while processes are killed, with
the command run again until it ends well. Most rounds run on workers, and most go to Neo4j. After each kill the atlas
must hold the papers of before or of after; after each of the command's it must also answer with whole maps. After each
round its documents, edits and graph, and all that Neo4j holds, must equal the undisturbed ones. After each `build`
they must equal those of an atlas made from nothing. The seed fixes the changes, the victims and the steps at which
they die, as far as the steps come in one order.
"""

import argparse
import contextlib
import json
import os
import random
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

from benchmarks.record import record
from benchmarks.robustness.forked import Forked
from benchmarks.robustness.mock_services import Paper, Services, serving
from benchmarks.robustness.whole_maps import broken_maps, graph_of
from conceptatlas import Atlas, ServiceError
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.example import EXAMPLE_PAPERS
from conceptatlas.store.edits.file import read_edits
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.graph_access import connect_neo4j
from conceptatlas.store.shards import read_documents
from conceptatlas_graphdb.neo4j.difference import difference
from conceptatlas_graphdb.neo4j.tables import read_tables
from conceptatlas_graphdb.tables import conform
from scripts.services.ports import free_port
from scripts.services.stack import Stack

KILLS = 300
CHANGES = ("add", "edit", "remove", "edit", "add", "enrich", "build", "upgrade")
# Neo4j is rarely picked only because it takes long to start.
VICTIMS = {"command": 36, "worker": 14, "task process": 14, "Redis": 11, "Neo4j": 1}
# Of a kill at each step that the round has not yet reached. A patch has few steps.
CHANCE, CHANCE_IN_A_PATCH = 0.22, 0.4
FIRST_PAPERS, PAPERS_CHANGED = 50, 4
HUNG_SECONDS, MOST_FAILURES = 300, 3
FORMAT_1 = Path(__file__).parents[2] / "tests" / "platform" / "store" / "format-1-used.tar.xz"

Arguments = Sequence[str | Path]


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"Failed: {fault}")


def ids_in(atlas: Path) -> set[str]:
    latest = AtlasFolder(atlas).latest()
    return {document.id for document in read_documents(latest.shards)} if latest else set()


def all_of(atlas: Path) -> dict[str, Any]:
    documents = sorted(read_documents(AtlasFolder(atlas).current().shards), key=lambda each: each.id)
    judgments = [file.read_text() for file in atlas.glob("judgments.jsonl")]
    return {"documents": documents, "edits": read_edits(atlas).edits, "judgments": judgments} | graph_of(
        atlas
    )


def require_equal(atlas: Path, other: Path) -> None:
    ours, theirs = all_of(atlas), all_of(other)
    differing = [name for name in theirs if ours[name] != theirs[name]]
    require(not differing, f"{atlas} differs from {other} in {differing}.")


class Soak:
    def __init__(self, home: Path, seed: int, most: int, papers: list[dict[str, Any]]) -> None:
        self.home, self.draw, self.most = home, random.Random(seed), most
        self.stack = Stack(home / "services", home / "atlas", free_port())
        self.stack.neo4j.quick_start = True
        self.twin, self.log = home / "undisturbed", home / "command.log"
        self.papers: dict[str, dict[str, Any]] = {paper["id"]: paper | {"references": []} for paper in papers}
        self.held = set(list(self.papers)[:FIRST_PAPERS])
        self.workers: list[Forked] = []
        self.marked: list[str] = []
        self.kills: Counter[tuple[str, str]] = Counter()

    def run(self) -> None:
        self.stack.start_servers()
        self.environment = self.stack.environment()
        self.broker = self.environment.pop("CONCEPTATLAS_BROKER")
        self.graph = self.environment.pop("CONCEPTATLAS_GRAPH")
        os.environ["NEO4J_PASSWORD"] = self.stack.neo4j.password
        self.workers += [self.new_worker(number) for number in range(2)]
        self.calmly(self.twin, "build", self.source(self.held), "--no-text-vectors")
        self.calmly(shutil.copytree(self.twin, self.stack.atlas), "publish", "--graph", self.graph)
        for change in cycle(CHANGES):
            if self.kills.total() >= self.most:
                return
            if change == "upgrade":
                self.upgrade()
            else:
                self.change(change)

    def stop(self) -> None:
        for worker in self.workers:
            worker.kill()
        self.stack.stop()

    def change(self, change: str) -> None:
        atlas, patching = self.stack.atlas, self.draw.random() < 0.7
        arguments = self.arguments_of(change)
        self.calmly(self.twin, *arguments, patching=patching)
        is_patch = "recent" in AtlasFolder(self.twin).current().artifacts
        way = (
            {True: ", patched", False: ", refreshed"}[is_patch] if change in ("add", "edit", "enrich") else ""
        )
        graph = (
            self.graph if self.draw.random() < 0.6 else None
        )  # Neo4j then falls behind, and must catch up.
        self.disturb(change + way, atlas, self.twin, arguments, graph, patching)
        require(ids_in(atlas) == self.held, "The atlas does not hold the papers that it was given.")
        if graph:
            with contextlib.closing(connect_neo4j(graph)) as neo4j:
                served = read_tables(neo4j.connection, 30)
            stored = conform(GraphView(AtlasFolder(atlas).current().artifacts).tables())
            require(not any(map(len, difference(served, stored).values())), "Neo4j differs from the atlas.")
        if change == "build":
            fresh = self.home / "fresh"
            self.calmly(fresh, "build", self.source(self.held), "--no-text-vectors")
            self.calmly(fresh, *self.arguments_of("enrich"))
            for edits in atlas.glob("edits.*"):
                shutil.copy(edits, fresh)
            self.calmly(fresh, *arguments)
            require_equal(atlas, fresh)
            shutil.rmtree(fresh)

    def upgrade(self) -> None:
        for name in ("old", "old-undisturbed"):
            shutil.rmtree(self.home / name, ignore_errors=True)
            shutil.unpack_archive(FORMAT_1, self.home / name, filter="data")
        atlas, twin = self.home / "old" / "atlas", self.home / "old-undisturbed" / "atlas"
        self.calmly(twin, "edit", "apply")
        self.disturb("upgrade", atlas, twin, ["edit", "apply"], None, False)

    def arguments_of(self, change: str) -> Arguments:
        match change:
            case "add":  # Some are new, one is changed, and some come back after their removal.
                changed = self.draw.choice(sorted(self.held))
                self.papers[changed]["abstract"] += " It also compares hidden Markov models."
                new = self.draw.sample(sorted(self.papers.keys() - self.held), PAPERS_CHANGED)
                self.held |= set(new)
                return ["add", self.source({changed, *new})]
            case "remove":
                gone = self.draw.sample(sorted(self.held), 2 * PAPERS_CHANGED)
                self.held -= set(gone)
                return ["remove", *gone]
            case "edit":
                with Atlas.open(self.twin) as atlas:
                    free = "MATCH (c:Concept) WHERE NOT (c)-[:DEPENDS_ON]-() RETURN c.id AS id ORDER BY id"
                    one, other = (row["id"] for row in self.draw.sample(atlas.cypher(free), 2))
                action = self.draw.choice(["rename", "hide", "merge", "require"])
                return ["edit", action, one, *{"rename": [f"{one} proper"], "hide": []}.get(action, [other])]
            case "enrich":
                return ["enrich", "--service", "openalex"]
        return ["build", "--seed", str(self.draw.randrange(1000))]

    def source(self, ids: set[str]) -> Path:
        path = self.home / "papers.jsonl"
        path.write_text(
            "".join(json.dumps(self.papers[each]) + "\n" for each in sorted(ids)), encoding="utf-8"
        )
        return path

    def new_worker(self, number: int) -> Forked:
        return Forked(
            ["worker", "--broker", self.broker], self.home / f"worker-{number}.log", self.environment
        )

    def calmly(self, atlas: Path, *arguments: str | Path, patching: bool = False) -> None:
        status = Forked([*arguments, "--atlas", atlas], self.log, patching=patching).status()
        require(status == 0, f"{arguments}, undisturbed:\n{self.log.read_text()}")

    def disturb(
        self, name: str, atlas: Path, twin: Path, arguments: Arguments, graph: str | None, patching: bool
    ) -> None:
        on_workers, before = self.draw.random() < 0.7, self.kills.total()
        flags = [*(["--graph", graph] if graph else []), *(["--broker", self.broker] if on_workers else [])]
        victims = [
            each for each in VICTIMS if each == "command" or (graph if each == "Neo4j" else on_workers)
        ]
        chance = CHANCE_IN_A_PATCH if name.endswith("patched") else CHANCE
        reached, failures, states = set[str](), 0, (ids_in(atlas), ids_in(twin))
        while True:
            command = Forked(
                [*arguments, *flags, "--atlas", atlas], self.log, stepwise=True, patching=patching
            )
            try:
                for victim in self.kill_during(command, victims, chance, reached):
                    self.kills[name, victim] += 1
                    require(ids_in(atlas) in states, f"Papers were lost when the {victim} was killed.")
                    # A command that lives may stand at a step of its publish, for which readers wait.
                    if victim == "command":
                        self.require_whole(atlas, graph)
                status, said = command.status(), self.log.read_text()
            finally:
                command.kill()
            require("Traceback" not in said and failures < MOST_FAILURES, f"{arguments}:\n{said}")
            if status == 0:
                break
            if status != -9:
                failures += 1
                print(f"  The command stopped, and is run again. {said.splitlines()[-1]}")
        require_equal(atlas, twin)
        self.require_whole(atlas, graph)
        print(f"{name}{' on workers' * on_workers}: {self.kills.total() - before} kills", flush=True)

    def kill_during(
        self, command: Forked, victims: list[str], chance: float, reached: set[str]
    ) -> Iterator[str]:
        """Yields each victim once it is dead. A worker or its process is marked, and dies when it is next in a task."""
        marked = self.marked
        last_step = time.monotonic()
        while (step := command.next_step(0.01 if marked else 1)) is not None:
            require(
                time.monotonic() - last_step < HUNG_SECONDS, f"The command hangs:\n{self.log.read_text()}"
            )
            if marked and "worker" in victims and self.kill_in_a_task(marked[-1]):
                yield marked.pop()
            if not step:
                continue
            is_due = step not in reached and self.draw.random() < chance
            reached.add(step)
            is_due &= self.kills.total() < self.most
            (victim,) = self.draw.choices(victims, [VICTIMS[each] for each in victims]) if is_due else [""]
            if victim != "command" or self.draw.random() < 0.5:  # Else it dies at the very step.
                command.go_on()
            if victim in ("worker", "task process"):
                marked.append(victim)
            elif victim:
                time.sleep(self.draw.uniform(0, 0.02))
                if not command.process.is_alive():
                    return
                self.kill(victim, command)
                yield victim
                if victim == "command":
                    return
            last_step = time.monotonic()

    def kill(self, victim: str, command: Forked) -> None:
        if victim == "command":
            command.kill()
        elif victim == "Redis":
            self.stack.daemon("redis").kill()
            self.stack.start_redis()
        else:
            self.stack.neo4j.kill()
            self.stack.neo4j.start()

    def kill_in_a_task(self, victim: str) -> bool:
        for number, worker in enumerate(self.workers):
            require(worker.process.is_alive(), f"Worker {number} ended by itself.")
            if child := worker.busy_child():
                if victim == "worker":
                    worker.kill()
                    self.workers[number] = self.new_worker(number)
                else:
                    child.kill()
                return True
        return False

    def require_whole(self, path: Path, graph: str | None) -> None:
        folder = AtlasFolder(path)
        if folder.is_outdated():  # To open it would upgrade it.
            return
        with Atlas.open(path, graph=graph) as atlas:
            with contextlib.suppress(ServiceError):  # A Neo4j that is behind refuses one's own Cypher.
                require(not broken_maps(atlas), "A map is not whole.")
                (held,) = atlas.cypher("MATCH (d:Document) RETURN collect(d.id) AS ids")
                require(set(held["ids"]) == ids_in(path), "The graph does not hold the atlas's papers.")
            require(atlas.reading_list(atlas.topics()[0].phrases[0]).entries, "A reading list is empty.")


def known_to_the_service(paper: dict[str, Any]) -> Paper:
    told = {name: paper[name] for name in ("title", "year", "doi") if paper.get(name)}
    return Paper(paper["id"], **told, authors=tuple(paper["authors"]), references=tuple(paper["references"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=KILLS)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith(("CONCEPTATLAS_", "NEO4J_", "OPENALEX_"))]:
        del os.environ[name]  # The user's own servers and keys are no part of this.
    papers = [json.loads(line) for line in EXAMPLE_PAPERS.read_bytes().splitlines()]
    papers = [paper | {"doi": paper.get("doi") or f"10.1000/{paper['id']}"} for paper in papers]
    home = Path(tempfile.mkdtemp(prefix="conceptatlas-soak-"))
    print(f"If it fails, its files stay in {home}.", flush=True)
    soak = Soak(home, options.seed, options.kills, papers)
    with serving(Services(map(known_to_the_service, papers))) as services:
        services.credits = 10**9
        os.environ.update(services.environment())
        try:
            soak.run()
        finally:
            soak.stop()
    shutil.rmtree(home)
    record(
        "soak",
        title="Random kills, with nothing lost",
        method=f"{soak.kills.total()} kills at random steps of changes to about {FIRST_PAPERS} papers. Each change "
        "ended as an undisturbed one did, on disk and in Neo4j, and each build as a build from nothing.",
        columns={"During": ""} | dict.fromkeys(VICTIMS, "d"),
        rows=[
            [name, *(soak.kills[name, victim] for victim in VICTIMS)]
            for name in sorted({name for name, _ in soak.kills})
        ],
        trial=options.kills < KILLS,
    )


if __name__ == "__main__":
    main()
