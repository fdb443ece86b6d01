"""The Neo4j in an atlas's `neo4j/` folder: loaded by bulk import, and kept up with every change.

Neo4j leaves what it deletes in its files. So when a paper leaves, the atlas is loaded into a new folder, the
user's own additions are carried over, and the old folder is deleted.
"""

import json
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from neo4j.exceptions import Neo4jError

from conceptatlas.analyse.corpus.graph_parts import ViewParts
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.analyse.publishing import Publication
from conceptatlas.errors import ServiceError
from conceptatlas.store.daemon import is_free
from conceptatlas.store.files import digest_of, replace_text, writing_to
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.graph_access import graph_errors
from conceptatlas.store.neo4j_server import Neo4jServer, fetch_jars, server_in
from conceptatlas_graphdb.neo4j.additions import Additions, read_additions, write_additions
from conceptatlas_graphdb.neo4j.bulk_import import AsImported, write_published
from conceptatlas_graphdb.neo4j.graph import Neo4jGraph
from conceptatlas_graphdb.neo4j.publish import publish

log = logging.getLogger("conceptatlas")

BOLT_PORT, BROWSER_PORT = 7687, 7474


@dataclass(frozen=True)
class RunningNeo4j:
    """`address` is what `graph=` takes. `browser` is None where Neo4j's Browser could not be fetched."""

    address: str
    browser: str | None
    username: str
    password_file: Path

    @property
    def password(self) -> str:
        return self.password_file.read_text(encoding="utf-8").rstrip("\r\n")


class LocalNeo4j:
    def __init__(self, folder: AtlasFolder) -> None:
        self._folder, self._root = folder, folder.path / "neo4j"

    def start(self, port: int | None = None, browser_port: int | None = None) -> RunningNeo4j:
        """A port that is not given is Neo4j's usual one, or the next that is free."""
        self._folder.current()  # Taking the lock would make an empty atlas of a mistyped path.
        fetch_jars(with_browser=False)
        with self._folder.writing(), writing_to(self._root):
            server = server_in(self._folder.path)
            if server and server.is_running:
                if port not in (None, server.port) or browser_port not in (None, server.browser_port):
                    raise ServiceError(f"It is running at {server.address}. To change a port, stop it first.")
            elif server:
                server = _on_ports(server.home, port, browser_port)
            server = (
                self._up_to_date(server)
                if server
                else self._load(_on_ports(self._home(1), port, browser_port))
            )
        browser = f"http://127.0.0.1:{server.browser_port}/browser/" if server.browser_port else None
        return RunningNeo4j(server.address, browser, server.username, server.password_file)

    def stop(self) -> bool:
        """Whether it was running. Its files go too, unless they hold something of the user's."""
        self._folder.manifest()
        if not self._root.exists():
            return False
        with self._folder.writing(), writing_to(self._root):
            server = server_in(self._folder.path)
            was_running = server is not None and server.is_running
            if server and was_running:
                self._shut_down(server)
            self._delete_all_but(server_in(self._folder.path))
        return was_running

    def keep_up(self) -> None:
        """After a change, under the writer's lock. One that is stopped waits, unless it holds a removed paper."""
        try:
            with writing_to(self._root):
                server = server_in(self._folder.path)
                self._delete_all_but(server)
                if server and server.is_running:
                    self._up_to_date(server)
                elif server and _documents_in(server) - self._documents():
                    server = _on_ports(server.home, None, None)
                    server.start()
                    if _may_hold_additions(server):
                        server = self._up_to_date(server)
                    self._shut_down(server)
        except ServiceError as error:
            raise ServiceError(
                f"The atlas has changed, and its local Neo4j could not follow. {error}\n"
                f"Mend that and run the command again, or stop that Neo4j and delete {self._root}."
            ) from error

    def _up_to_date(self, server: Neo4jServer) -> Neo4jServer:
        server.start()
        with _connected(server) as graph:
            publication = Publication(self._folder, graph)
            # Removing every recent paper gives the last refresh again, and so a small change.
            if (change := publication.small_change) is not None and not len(change["Document"].removed):
                added = change["Document"].added["id"].to_pylist()
                replace_text(server.home / f"documents-{digest_of(added)}.json", json.dumps(added))
                publication.write(None)
                return server
            held, wanted = _documents_in(server), self._documents()
            _record_documents(server, held | wanted)
            publication.write(None)
            if held <= wanted:
                return server
            additions = read_additions(graph.connection)
        server.stop()
        number = int(server.home.name.removeprefix("load-")) + 1
        return self._load(replace(server, home=self._home(number)), server, additions)

    def _load(
        self, server: Neo4jServer, old: Neo4jServer | None = None, additions: Additions | None = None
    ) -> Neo4jServer:
        log.info("Loading the atlas into its local Neo4j.")
        now, atlas_id = self._folder.current(), self._folder.manifest().id
        view, rows = GraphView(now.artifacts), server.home / "import"
        self._delete_all_but(old)
        server.check_ports()
        try:
            server.home.mkdir(mode=0o700, parents=True)
            rows.mkdir()
            server.bulk_import(write_published(view.parts(), rows, atlas_id))
            shutil.rmtree(rows)
            server.start(None if old else os.environ.get("NEO4J_PASSWORD"))
            with _connected(server) as graph:
                parts = ViewParts(view)
                publish(
                    graph,
                    parts,
                    atlas_id=atlas_id,
                    generation=now.graph_digest,
                    previous=lambda _: AsImported(parts),
                )
                if additions:
                    write_additions(graph.connection, additions)
            _record_documents(server, self._documents())
        finally:
            self._delete_all_but(server_in(self._folder.path))
        return server

    def _shut_down(self, server: Neo4jServer) -> None:
        if not _may_hold_additions(server):
            (server.home / "documents.json").unlink()
        server.stop()
        self._delete_all_but(server_in(self._folder.path))

    def _delete_all_but(self, kept: Neo4jServer | None) -> None:
        for home in self._root.glob("load-" + "[0-9]" * 6):
            if kept is None or home.resolve() != kept.home:
                Neo4jServer(home).kill()
                shutil.rmtree(home)

    def _home(self, number: int) -> Path:
        return self._root / f"load-{number:06}"

    def _documents(self) -> set[str]:
        return set(GraphView(self._folder.current().artifacts).ids("Document").to_pylist())


def _on_ports(home: Path, port: int | None, browser_port: int | None) -> Neo4jServer:
    port = port or next(each for each in count(BOLT_PORT) if each != browser_port and is_free(each))
    browser_port = browser_port or next(
        each for each in count(BROWSER_PORT) if each != port and is_free(each)
    )
    return Neo4jServer(home, port, browser_port=browser_port, keeps_password=True)


def _documents_in(server: Neo4jServer) -> set[str]:
    """Every paper that has ever been in its files."""
    return {each for path in server.home.glob("documents*.json") for each in json.loads(path.read_bytes())}


def _record_documents(server: Neo4jServer, ids: set[str]) -> None:
    replace_text(server.home / "documents.json", json.dumps(sorted(ids)))
    for later in server.home.glob("documents-*.json"):
        later.unlink()


def _may_hold_additions(server: Neo4jServer) -> bool:
    with suppress(ServiceError), _connected(server) as graph:
        return bool(read_additions(graph.connection))
    return True


@contextmanager
def _connected(server: Neo4jServer) -> Iterator[Neo4jGraph]:
    try:
        with graph_errors(), closing(Neo4jGraph(server.address, server.username, server.password)) as graph:
            yield graph
    except Neo4jError as error:
        raise ServiceError(f"Neo4j at {server.address} failed: {error.message}") from None
