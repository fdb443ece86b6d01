"""The process that answers strangers' queries on the embedded graph: a line of JSON in, a line out.

Run by `sandbox.py` as: python -m conceptatlas_graphdb.embedded.sandbox_child FILE MEMORY_MB
"""

import json
import math
import resource
import signal
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

import ladybug

from conceptatlas_graphdb.embedded.file import answer, open_database
from conceptatlas_graphdb.errors import GraphError
from conceptatlas_graphdb.graph import Limits
from conceptatlas_graphdb.guard.query_text import QueryText

_ORPHAN_GRACE_SECONDS = 5


def main(path: Path, memory_bytes: int) -> None:
    try:
        database = open_database(path, memory_bytes // 2)
    except GraphError as error:
        _send(_failure(error))
        return
    _confine(memory_bytes // 2)
    _send({})
    for line in sys.stdin.buffer:
        request = json.loads(line)
        limits = Limits(**request["limits"])
        # The parent kills a slow query. If the parent has died, the alarm does.
        signal.alarm(math.ceil(limits.seconds) + _ORPHAN_GRACE_SECONDS)
        try:
            with ladybug.Connection(database, num_threads=1) as connection:
                _send(asdict(answer(connection, QueryText(request["query"]), request["parameters"], limits)))
        except GraphError as error:
            _send(_failure(error))
        signal.alarm(0)


def _confine(heap_bytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    # The buffer's addresses are reserved by now, so the cap bounds what the process takes beside it.
    usage = Path("/proc/self/statm")
    if usage.exists():
        cap = int(usage.read_text().split()[0]) * resource.getpagesize() + heap_bytes
        resource.setrlimit(resource.RLIMIT_AS, (cap, cap))


def _failure(error: GraphError) -> dict[str, Any]:
    return {"error": type(error).__name__, "message": str(error), "place": vars(error)}


def _send(reply: dict[str, Any]) -> None:
    print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) * 2**20)
