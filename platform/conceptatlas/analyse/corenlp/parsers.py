"""Parsing with the parser that an atlas's settings name."""

import atexit
import threading
from collections.abc import Sequence

import pyarrow as pa

from conceptatlas.analyse.corenlp.server import CoreNlpServer
from conceptatlas_ml.phrases.corenlp_parses import Answer, parse_with_corenlp
from conceptatlas_ml.phrases.parsing import parse_texts

_IDLE_SECONDS = 120.0


class SharedServer:
    """Starts on first use. It stays a while, since its models load slowly, then gives its memory back."""

    def __init__(self, idle_seconds: float = _IDLE_SECONDS) -> None:
        self.running: CoreNlpServer | None = None
        self._idle_seconds = idle_seconds
        self._timer: threading.Timer | None = None
        self._lock = threading.RLock()

    def annotate(self, passage: str) -> Answer:
        with self._lock:
            if self._timer is not None:
                self._timer.cancel()
            if self.running is None or self.running.process.poll() is not None:
                self.close()
                self.running = CoreNlpServer()
            try:
                return self.running.annotate(passage)
            finally:
                self._timer = threading.Timer(self._idle_seconds, self._close_if_idle)
                self._timer.daemon = True
                self._timer.start()

    def close(self) -> None:
        running, self.running = self.running, None
        if running is not None:
            running.close()

    def _close_if_idle(self) -> None:
        with self._lock:
            if self._timer is threading.current_thread():
                self.close()


shared_server = SharedServer()
atexit.register(shared_server.close)


def parse_with(parser: str, texts: Sequence[str]) -> pa.Table:
    if parser == "corenlp":
        return parse_with_corenlp(texts, shared_server.annotate)
    return parse_texts(texts)
