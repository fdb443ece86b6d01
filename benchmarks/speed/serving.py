"""The server under one client, and then under 16 for five minutes while papers are added and concepts edited.

    python -m benchmarks.speed.serving DATA [--atlas ATLAS] [--released-atlas ATLAS | --no-peer] [--seconds 300]

It serves a copy of the ACL Anthology's atlas with the default settings, and the clients run on the same machine.
Then the last release does the same. An atlas that is not named is built from DATA/acl. Papers and authors are drawn
from the whole atlas, concepts from the 2,000 commonest, and half of the queries from DATA/reading-lists.jsonl. The
papers that are added come from DATA/labelled/arxiv_cs6.jsonl.gz.
"""

import argparse
import asyncio
import gzip
import json
import os
import random
import shutil
import sys
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

import numpy as np

from benchmarks.processes import measure
from benchmarks.record import Cell, record
from benchmarks.released import COMMIT, released_environment
from benchmarks.speed.served import Client, Request, Server, running_server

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
CLIENTS, SECONDS, ALONE, WARM_UP = 16, 300, 100, 5
ADDED, CHANGE_EVERY_SECONDS = 100, 15
ASKED_CONCEPTS, EDITED_CONCEPTS = 2000, 100
CYPHER = "MATCH (:Concept {id: $id})-[e:DEPENDS_ON]->(b:Concept) RETURN b.name AS name, e.weight AS weight"


class Questions:
    def __init__(self, data: Path, atlas: Path, environment: Mapping[str, str]) -> None:
        def columns(query: str) -> list[list[str]]:
            asked = measure("cypher", query, "--atlas", atlas, "--format", "json", environment=environment)
            rows = json.loads(asked.stdout)
            return [[row[name] for row in rows] for name in rows[0]]

        (self.papers,) = columns("MATCH (d:Document) RETURN d.id AS id ORDER BY id")
        (self.authors,) = columns("MATCH (a:Author) RETURN a.id AS id ORDER BY id")
        ids, names = columns(
            "MATCH (c:Concept) RETURN c.id AS id, c.name AS name "
            f"ORDER BY c.documents DESC, c.id LIMIT {ASKED_CONCEPTS + EDITED_CONCEPTS}"
        )
        self.concepts, self.names = ids[:ASKED_CONCEPTS], names[:ASKED_CONCEPTS]
        self._edited, self._data = ids[ASKED_CONCEPTS:], data
        lines = (data / "reading-lists.jsonl").read_text(encoding="utf-8").splitlines()
        self.queries: list[str] = [query for line in lines for query in json.loads(line)["queries"]]

    def draw(self, kind: str, chance: random.Random) -> Request:
        def one(ids: list[str]) -> str:
            return quote(chance.choice(ids), safe="")

        if kind == "cypher":
            body = {"query": CYPHER, "parameters": {"id": chance.choice(self.concepts)}}
            return Request("/cypher", json.dumps(body).encode())
        paper, concept = one(self.papers), one(self.concepts)
        subject = one(self.queries if chance.random() < 0.5 else self.names)
        paths = {
            "map": f"/documents/{paper}/map",
            "search": f"/search?q={subject}",
            "paper": f"/documents/{paper}",
            "suggestions": f"/suggestions?q={quote(chance.choice(self.names)[: chance.randint(2, 12)])}",
            "reading list": f"/reading-list?q={subject}",
            "concept": f"/concepts/{concept}",
            "prerequisites": f"/concepts/{concept}/prerequisites",
            "similar": f"/documents/{paper}/similar",
            "author": f"/authors/{one(self.authors)}",
        }
        return Request(paths[kind])

    def changes(self) -> Iterator[tuple[str, Request]]:
        """Adds and edits in turn."""
        lines = gzip.decompress((self._data / "labelled" / "arxiv_cs6.jsonl.gz").read_bytes()).splitlines(
            True
        )
        head = b'--edge\r\nContent-Disposition: form-data; name="files"; filename="new.jsonl"\r\n\r\n'
        for turn in count():
            upload = head + b"".join(lines[turn * ADDED : (turn + 1) * ADDED]) + b"\r\n--edge--\r\n"
            yield "add", Request("/documents", upload, "multipart/form-data; boundary=edge")
            one, other = self._edited[2 * turn : 2 * turn + 2]
            action, second = [("rename", f"{one} proper"), ("require", other), ("merge", other)][turn % 3]
            yield (
                "edit",
                Request("/edits", json.dumps({"action": action, "arguments": [one, second]}).encode()),
            )


@dataclass
class Seen:
    """Each of `answers` and `memory` is a second since the start, with milliseconds or megabytes."""

    alone: dict[str, list[Cell]] = field(default_factory=dict)
    answers: list[tuple[float, float]] = field(default_factory=list)
    memory: list[tuple[float, float]] = field(default_factory=list)
    changes: dict[str, list[float]] = field(default_factory=lambda: {"add": [], "edit": []})
    errors: Counter[str] = field(default_factory=Counter)


async def alone(server: Server, questions: Questions, requests: int, seen: Seen) -> None:
    client, chance = Client(server), random.Random(0)
    for kind in MIX if requests else ():
        spent = []
        for number in range(WARM_UP + requests):
            if number == WARM_UP:
                before = server.processor_seconds()
            request, started = questions.draw(kind, chance), time.monotonic()
            await client.answer(request)
            spent.append(1000 * (time.monotonic() - started))
        processor = 1000 * (server.processor_seconds() - before) / requests
        seen.alone[kind] = [*np.percentile(spent[WARM_UP:], [50, 95]), processor]


async def together(server: Server, questions: Questions, seconds: int, seen: Seen) -> None:
    started = time.monotonic()

    def now() -> float:
        return time.monotonic() - started

    async def browse(seed: int) -> None:
        client, chance = Client(server), random.Random(seed)
        while (sent := now()) < seconds:
            (kind,) = chance.choices(list(MIX), list(MIX.values()))
            try:
                await client.answer(questions.draw(kind, chance))
                seen.answers.append((now(), 1000 * (now() - sent)))
            except Exception as error:  # Whatever it is, the client got no good answer.
                seen.errors[f"{kind}: {error!r}"[:300]] += 1

    async def change() -> None:
        client, changes = Client(server), questions.changes()
        while (sent := now()) < seconds:
            kind, request = next(changes)
            job = json.loads(await client.answer(request))
            while job["state"] in ("queued", "running"):
                await asyncio.sleep(0.25)
                job = json.loads(await client.answer(Request(f"/jobs/{job['id']}")))
            if job["state"] != "done":
                seen.errors[f"{kind}: {job['error']}"] += 1
            seen.changes[kind].append(now() - sent)
            for paper in job.get("added", [])[:1]:
                await client.answer(Request(f"/documents/{quote(paper['id'], safe='')}/map"))
            await asyncio.sleep(min(sent + CHANGE_EVERY_SECONDS, seconds) - now())

    async def weigh() -> None:
        while now() < seconds:
            seen.memory.append((now(), server.megabytes()))
            await asyncio.sleep(2)

    await asyncio.gather(change(), weigh(), *map(browse, range(1, CLIENTS + 1)))


def served(asked: argparse.Namespace, atlas: Path | None, code: Mapping[str, str]) -> Seen:
    seen = Seen()
    with TemporaryDirectory() as scratch:
        copy = Path(scratch, "atlas")
        if atlas:
            shutil.copytree(atlas, copy)
        else:
            measure("build", asked.data / "acl", "--atlas", copy, environment=code)
        questions = Questions(asked.data, copy, code)
        with running_server(copy, Path(scratch, "server.log"), {**os.environ, **code}) as server:
            server.wait_until_idle()
            asyncio.run(alone(server, questions, asked.alone, seen))
            asyncio.run(together(server, questions, asked.seconds, seen))
    for error, times in seen.errors.most_common(5):
        print(f"{times} times {error}", file=sys.stderr)
    return seen


def under_load(seen: Seen, seconds: int) -> dict[str, Cell]:
    answers = [spent for at, spent in seen.answers if at < seconds]
    figures: dict[str, Cell] = {
        "Requests a second": len(answers) / seconds,
        "Errors": seen.errors.total(),
        "95th percentile, ms": np.percentile(answers, 95),
        "Slowest, ms": max(answers),
    }
    for kind, spent in seen.changes.items():
        figures[f"{kind.title()}s"] = len(spent)
        figures[f"Median {kind}, s"] = f"{np.median(spent):.1f}" if spent else None
    for start in range(0, seconds, step := seconds // 5):
        sizes = [size for at, size in seen.memory if start <= at < start + step]
        figures[f"Most memory until {start + step} s, MB"] = max(sizes, default=None)
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--atlas", type=Path)
    parser.add_argument("--released-atlas", type=Path)
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--seconds", type=int, default=SECONDS)
    parser.add_argument("--alone", type=int, default=ALONE, help="requests of each kind from the one client")
    asked = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("CONCEPTATLAS_") and "ENCODER" not in name]:
        del os.environ[name]  # The user's own graph and broker must not be what the benchmark writes to.
    runs = {"Now": served(asked, asked.atlas, {})}
    if not asked.no_peer:
        with released_environment() as code:
            runs[COMMIT] = served(asked, asked.released_atlas, code)
    trial = (asked.seconds, asked.alone) != (SECONDS, ALONE)
    record(
        "serving_alone",
        title="The server, with one client",
        method=f"{asked.alone} requests of each kind on the ACL Anthology, in milliseconds.",
        columns={"Request": ""}
        | {f"{name}: {figure}": ".1f" for name in runs for figure in ("median", "95th", "server's CPU")},
        rows=[
            [kind, *(cell for seen in runs.values() for cell in seen.alone[kind])]
            for kind in runs["Now"].alone
        ],
        trial=trial,
    )
    figures = [under_load(seen, asked.seconds) for seen in runs.values()]
    record(
        "serving",
        title="The server under load",
        method=f"{CLIENTS} clients on the server's machine ask for the usual mix for {asked.seconds} s, on the ACL "
        f"Anthology. Every {CHANGE_EVERY_SECONDS} s, or once the last has ended, a change is sent: {ADDED} papers "
        "and an edit in turn. Memory is summed over the server's processes, without the changes' own.",
        columns={"": ""} | dict.fromkeys(runs, ",.0f"),
        rows=[[name, *(each[name] for each in figures)] for name in figures[0]],
        trial=trial,
    )
    sys.exit(bool(runs["Now"].errors))


if __name__ == "__main__":
    main()
