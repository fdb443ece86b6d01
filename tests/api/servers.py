"""`conceptatlas serve` as a real process on a free loopback port."""

import contextlib
import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from tests.corpora import COMMAND
from tests.processes import PATIENCE_SECONDS, eventually


@dataclass
class Server:
    process: subprocess.Popen
    atlas: Path
    log: Path
    address: str = ""
    token: str = ""  # The one that it printed.

    def ask(self, path, body=None, headers=None, method=None):
        """The status and the answer. A dict is posted as JSON, and any other body as it is."""
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {self.token}"} | (
            headers or {}
        )
        method = method or ("GET" if body is None else "POST")
        connection = HTTPConnection(
            self.address.removeprefix("http://").rstrip("/"), timeout=PATIENCE_SECONDS
        )
        with contextlib.closing(connection):
            connection.connect()
            # The server may refuse a request and hang up before the last of it is sent.
            with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                connection.request(method, f"/api/v1{path}", data, headers)
            response = connection.getresponse()
            text = response.read().decode()
        return response.status, json.loads(text) if "json" in response.headers["Content-Type"] else text

    def get(self, path):
        status, answer = self.ask(path)
        assert status == 200, answer
        return answer


@contextlib.contextmanager
def serving(atlas, *flags, workers=1, environment=None):
    command = [*COMMAND, "serve", "--atlas", atlas, "--port", 0, "--workers", workers]
    command += ["--cypher-timeout", PATIENCE_SECONDS]  # A later flag wins.
    with tempfile.NamedTemporaryFile() as log:
        arguments = [str(word) for word in (*command, *flags)]
        process = subprocess.Popen(arguments, stderr=log, env=os.environ | (environment or {}))
        server = Server(process, Path(atlas), Path(log.name))

        def announced():
            assert process.poll() is None, server.log.read_text()
            return re.search(r"http://\S+", server.log.read_text())

        try:
            server.address, _, server.token = eventually(announced)[0].partition("/?token=")
            yield server
        finally:
            process.terminate()
            process.wait(PATIENCE_SECONDS)


@contextlib.contextmanager
def published(atlas_path, neo4j):
    """Publishes to the tests' Neo4j, and gives the flags that serve from it."""
    import pytest

    from conceptatlas import Atlas
    from tests.services import clear_neo4j

    clear_neo4j(neo4j)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEO4J_USERNAME", neo4j.username)
        patch.setenv("NEO4J_PASSWORD", neo4j.password)
        with Atlas.open(atlas_path, graph=neo4j.address) as atlas:
            atlas.publish()
        yield ("--graph", neo4j.address)
