"""The server under one client, and then under many with an `add` in the middle.

    python -m benchmarks.speed.serving DATA_FOLDER ATLAS [--seconds 300] [--clients 16] [--alone 200] [--workers N]

It serves a copy of ATLAS on a free loopback port, with the default settings of `conceptatlas serve`, and the
clients run on the same machine. Papers and authors are drawn from the whole atlas, concepts from the 2,000
commonest, and half of the queries from DATA_FOLDER/reading-lists.jsonl. The papers that are added are the
first 100 of DATA_FOLDER/labelled/arxiv_cs6.jsonl.gz. The peer is the same question put to the library, with no
server in between.
"""

import argparse
import gzip
import json
import random
import shutil
import statistics
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import numpy as np

from benchmarks.processes import machine
from benchmarks.speed.served import Client, Request, Server, running_server
from conceptatlas import Atlas

# Of every hundred requests. It is about what the pages ask for as someone browses.
MIX = {
    "map": 20,
    "search": 20,
    "paper": 15,
    "suggestions": 15,
    "reading list": 10,
    "concept": 8,
    "prerequisites": 5,
    "similar": 3,
    "author": 2,
    "cypher": 2,
}
TARGET_MS = {"map": 20, "search": 60, "reading list": 250}
WARM_UP, ADDED = 10, 100
LONGEST_ADD_SECONDS = 600
CYPHER = "MATCH (:Concept {id: $id})-[e:DEPENDS_ON]->(b:Concept) RETURN b.name AS name, e.weight AS weight"


class Questions:
    def __init__(self, data: Path, atlas: Atlas) -> None:
        def column(query: str) -> list[str]:
            return [row["value"] for row in atlas.cypher(query)]

        self.papers = column("MATCH (d:Document) RETURN d.id AS value ORDER BY value")
        self.authors = column("MATCH (a:Author) RETURN a.id AS value ORDER BY value")
        commonest = "MATCH (c:Concept) RETURN c.{} AS value ORDER BY c.documents DESC, c.id LIMIT 2000"
        self.concepts, self.names = column(commonest.format("id")), column(commonest.format("name"))
        lines = (data / "reading-lists.jsonl").read_text(encoding="utf-8").splitlines()
        self.queries: list[str] = [query for line in lines for query in json.loads(line)["queries"]]

    def subject(self, chance: random.Random) -> str:
        return chance.choice(self.queries if chance.random() < 0.5 else self.names)

    def draw(self, kind: str, chance: random.Random) -> Request:
        paper, concept = (quote(chance.choice(ids), safe="") for ids in (self.papers, self.concepts))
        if kind == "cypher":
            body = {"query": CYPHER, "parameters": {"id": chance.choice(self.concepts)}}
            return Request("/cypher", json.dumps(body).encode())
        paths = {
            "map": f"/documents/{paper}/map",
            "search": f"/search?q={quote(self.subject(chance))}",
            "paper": f"/documents/{paper}",
            "suggestions": f"/suggestions?q={quote(chance.choice(self.names)[: chance.randint(2, 12)])}",
            "reading list": f"/reading-list?q={quote(self.subject(chance))}",
            "concept": f"/concepts/{concept}",
            "prerequisites": f"/concepts/{concept}/prerequisites",
            "similar": f"/documents/{paper}/similar",
            "author": f"/authors/{quote(chance.choice(self.authors), safe='')}",
        }
        return Request(paths[kind])


def milliseconds(ask: Callable[[], object], count: int) -> list[float]:
    spent = []
    for _ in range(count):
        started = time.perf_counter()
        ask()
        spent.append(1000 * (time.perf_counter() - started))
    return spent


def alone(server: Server, atlas: Atlas, questions: Questions, count: int) -> None:
    client, chance = Client(server), random.Random(0)
    library: dict[str, Callable[[], object]] = {
        "map": lambda: atlas.concept_map(chance.choice(questions.papers)),
        "search": lambda: atlas.search(questions.subject(chance)),
        "reading list": lambda: atlas.reading_list(questions.subject(chance)),
    }
    print(f"\nOne client, {count} requests of each kind, in ms")
    print(f"{'':14}{'median':>9}{'95th':>9}{'target':>9}{'server CPU':>12}{'library 95th':>14}")
    for kind in MIX:

        def ask(kind: str = kind) -> None:
            client.answer(questions.draw(kind, chance))

        milliseconds(ask, WARM_UP)
        before = server.processor_seconds()
        median, high = np.percentile(milliseconds(ask, count), [50, 95])
        processor = 1000 * (server.processor_seconds() - before) / count
        peer = milliseconds(library[kind], WARM_UP + count)[WARM_UP:] if kind in library else None
        line = f"{kind:14}{median:9.1f}{high:9.1f}{TARGET_MS.get(kind, ''):>9}{processor:12.1f}"
        print(line + (f"{np.percentile(peer, 95):14.1f}" if peer else ""), flush=True)


def add_papers(server: Server, data: Path) -> float:
    """The seconds until the job is done and its papers are served."""
    with gzip.open(data / "labelled" / "arxiv_cs6.jsonl.gz", "rb") as lines:
        papers = b"".join(islice(lines, ADDED))
    head = b'--edge\r\nContent-Disposition: form-data; name="files"; filename="new.jsonl"\r\n\r\n'
    upload = Request("/documents", head + papers + b"\r\n--edge--\r\n", "multipart/form-data; boundary=edge")
    client, started = Client(server), time.monotonic()
    job = client.answer(upload)
    while job["state"] in ("queued", "running") and time.monotonic() - started < LONGEST_ADD_SECONDS:
        time.sleep(0.5)
        job = client.answer(Request(f"/jobs/{job['id']}"))
    if job["state"] != "done":
        raise RuntimeError(f"The add did not finish: {job['error'] or job['state']}")
    client.answer(Request(f"/documents/{quote(job['added'][0]['id'], safe='')}/map"))
    return time.monotonic() - started


def together(server: Server, data: Path, questions: Questions, clients: int, seconds: int) -> int:
    """Gives the number of errors."""
    stop, started = threading.Event(), time.monotonic()
    answered: list[tuple[float, float]] = []
    errors: list[str] = []

    def browse(seed: int) -> None:
        client, chance = Client(server), random.Random(seed)
        while not stop.is_set():
            (kind,) = chance.choices(list(MIX), list(MIX.values()))
            request, sent = questions.draw(kind, chance), time.monotonic()
            try:
                client.answer(request)
                answered.append((time.monotonic() - started, 1000 * (time.monotonic() - sent)))
            except Exception as error:  # Whatever it is, the client got no good answer.
                errors.append(f"{kind}: {error}"[:200])

    def add_in_the_middle() -> float:
        time.sleep(0.4 * seconds)
        return add_papers(server, data)

    memory: list[tuple[float, float]] = []
    with ThreadPoolExecutor(clients + 1) as pool:
        for seed in range(1, clients + 1):
            pool.submit(browse, seed)
        adding = pool.submit(add_in_the_middle)
        try:
            while time.monotonic() - started < seconds:
                memory.append((time.monotonic() - started, server.megabytes()))
                time.sleep(2)
        finally:
            stop.set()
    print(
        f"\n{clients} clients for {seconds} s\n{'until s':>8}{'requests/s':>12}{'95th ms':>10}{'server MB':>11}"
    )
    for part in range(10):
        start, end = seconds * part / 10, seconds * (part + 1) / 10
        spent = [ms for at, ms in answered if start <= at < end] or [np.nan]
        sizes = [size for at, size in memory if start <= at < end] or [np.nan]
        rate = np.isfinite(spent).sum() / (end - start)
        print(f"{end:8.0f}{rate:12.0f}{np.percentile(spent, 95):10.0f}{statistics.median(sizes):11.0f}")
    in_time = sum(at < seconds for at, _ in answered)
    print(f"{in_time / seconds:.0f} requests a second (target 100), and {len(errors)} errors (target 0)")
    for error, count in Counter(errors).most_common(5):
        print(f"  {count} times {error}")
    print(f"The add of {ADDED} papers began at {0.4 * seconds:.0f} s and took {adding.result():.0f} s")
    return len(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("atlas", type=Path)
    parser.add_argument("--seconds", type=int, default=300, help="0 leaves out the many clients")
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--alone", type=int, default=200, help="requests of each kind from the one client")
    parser.add_argument("--workers", type=int)
    asked = parser.parse_args()
    print(machine())
    with TemporaryDirectory() as scratch:
        copy = shutil.copytree(asked.atlas, Path(scratch) / "atlas")
        with running_server(copy, Path(scratch) / "server.log", asked.workers) as server:
            with Atlas.open(copy) as atlas:
                questions = Questions(asked.data, atlas)
                print(f"{len(questions.papers):,} papers")
                server.wait_until_idle()
                alone(server, atlas, questions, asked.alone)
            if asked.seconds and together(server, asked.data, questions, asked.clients, asked.seconds):
                sys.exit(1)


if __name__ == "__main__":
    main()
