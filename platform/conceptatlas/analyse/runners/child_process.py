"""A worker of the local runner: one JSON message a line in, replies likewise out."""

import importlib
import json
import os
import signal
import sys
import threading
from queue import SimpleQueue

from conceptatlas.analyse.task import answer


def serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print must not pass for a reply.
    messages: SimpleQueue[str] = SimpleQueue()
    threading.Thread(target=_listen, args=(messages,), daemon=True).start()
    for module in ("scipy.linalg", "scipy.sparse", "pyarrow.compute"):
        importlib.import_module(module)  # While the other workers are busy, and not once a task waits.
    while True:
        answer(json.loads(messages.get()), lambda reply: print(json.dumps(reply), file=replies, flush=True))


def _listen(messages: SimpleQueue[str]) -> None:
    for line in os.fdopen(os.dup(sys.stdin.fileno())):
        messages.put(line)
    os._exit(0)  # The parent is gone, even if it was killed: stop in the middle of a task too.


if __name__ == "__main__":
    serve()
