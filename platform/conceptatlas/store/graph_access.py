"""Which graph a question goes to: the embedded file, or a Neo4j server that holds this atlas."""

import contextlib
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from conceptatlas.errors import InputError, ServiceError, StoreError
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.files import file_digest, replace_text
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.generation import Generation
from conceptatlas_graphdb import errors as graphdb
from conceptatlas_graphdb.embedded.sandbox import Sandbox
from conceptatlas_graphdb.graph import Graph
from conceptatlas_graphdb.neo4j.one_generation import OneGeneration

if TYPE_CHECKING:
    from conceptatlas.store.neo4j_server import Neo4jServer
    from conceptatlas_graphdb.neo4j.graph import Neo4jGraph

GRAPH_FILE = "graph.lbug"
LOG_FILE = f"{GRAPH_FILE}.wal"
# Held from before the manifest's switch until the publish has ended. It tells readers to wait.
PUBLISH_LOCK = "publish.lock"

MakeEmbedded = Callable[[AtlasFolder, Generation], Artifact]


@contextlib.contextmanager
def graph_errors() -> Iterator[None]:
    """The graph's own error stays at hand as `__cause__`."""
    try:
        yield
    except (graphdb.QueryError, graphdb.TableError) as error:
        raise InputError(str(error)) from error
    except graphdb.GraphFileError as error:
        raise StoreError(str(error)) from error
    except (graphdb.GraphUnavailableError, graphdb.GraphConflictError) as error:
        raise ServiceError(str(error)) from error


def connect_neo4j(address: str, atlas: Path | None = None) -> "Neo4jGraph":
    """As NEO4J_USERNAME with NEO4J_PASSWORD, unless it is the server that runs in that atlas's folder."""
    from conceptatlas_graphdb.neo4j.graph import Neo4jGraph

    # An address goes into task messages and errors, where a password must never be.
    if "@" in address:
        raise InputError(
            "Leave the user and password out of the graph's address: set NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    if atlas and (own := _own_server(address, atlas)):
        return Neo4jGraph(own.address, own.username, own.password)
    try:
        return Neo4jGraph(address, os.environ.get("NEO4J_USERNAME"), os.environ.get("NEO4J_PASSWORD"))
    except graphdb.GraphUnavailableError as error:  # Nothing has been sent yet, so the address is at fault.
        raise InputError(str(error)) from None


def _own_server(address: str, atlas: Path) -> "Neo4jServer | None":
    from conceptatlas.store.neo4j_server import server_in

    own = server_in(atlas)
    is_named = own and re.fullmatch(rf"(bolt|neo4j)://(127\.0\.0\.1|localhost):{own.port}/?", address)
    return own if own and is_named and own.is_running else None


def check_holds_no_other_atlas(address: str, folder: AtlasFolder) -> None:
    """Find out before a long build, not after it."""
    with graph_errors(), contextlib.closing(connect_neo4j(address, folder.path)) as graph:
        marker = graph.marker()
    if marker is not None and not (folder.exists() and marker.atlas_id == folder.manifest().id):
        raise _another_atlas(address)


def published_to(folder: AtlasFolder) -> list[str]:
    """The servers that have had this atlas, but for its local one."""
    path = folder.path / "published.txt"
    return path.read_text(encoding="utf-8", errors="replace").split() if path.exists() else []


def note_publish(folder: AtlasFolder, address: str) -> None:
    if address not in (known := published_to(folder)) and not _own_server(address, folder.path):
        replace_text(folder.path / "published.txt", "".join(f"{each}\n" for each in (*known, address)))


def embedded_artifact(folder: AtlasFolder, generation: Generation) -> Artifact | None:
    """None if the generation was made for Neo4j, and no question has needed the file since."""
    spare = Artifact(folder.path, generation.spare_graph, "")
    return generation.artifacts.get("embedded_graph") or (spare if spare.has("checksums.json") else None)


def embedded_file(artifact: Artifact) -> Path:
    """Ladybug would take a log that is missing or cut short for the end of the changes."""
    if digest := artifact.json("checksums").get(LOG_FILE):
        with artifact.reading(LOG_FILE) as path:
            if file_digest(path) != digest:
                raise ValueError(path)
    return artifact.folder / GRAPH_FILE


def check_is_current(folder: AtlasFolder, generation: Generation) -> None:
    """`Snapshots.persist` then puts the question to the newer generation."""
    if folder.manifest().generation != generation.number and (
        folder.current().graph_digest != generation.graph_digest
    ):
        raise StoreError(f"{folder.path} changed during the question. Ask again.")


class GraphAccess:
    def __init__(self, address: str | None, make_embedded: MakeEmbedded | None = None) -> None:
        self._address, self._make_embedded = address, make_embedded
        self._server: Neo4jGraph | None = None
        self._sandbox = Sandbox()

    def open(self, folder: AtlasFolder, generation: Generation) -> Graph:
        def embedded() -> Graph:
            from conceptatlas_graphdb.embedded.graph import EmbeddedGraph

            artifact = embedded_artifact(folder, generation)
            if artifact is None and self._make_embedded is not None:
                artifact = self._make_embedded(folder, generation)
            if artifact is None:
                raise StoreError(f"{folder.path} has its graph only in Neo4j. Name the server with --graph.")
            self._sandbox.forget()
            return EmbeddedGraph(embedded_file(artifact), self._sandbox)

        def is_coming() -> bool:
            check_is_current(folder, generation)
            return folder.is_held(PUBLISH_LOCK)

        if not self._address:
            return embedded()
        self._server = self._server or connect_neo4j(self._address, folder.path)
        atlas_id = folder.manifest().id
        if not folder.is_held(PUBLISH_LOCK):
            marker = self._server.marker()
            if marker is None:
                raise ServiceError(
                    f"{self._address} holds no atlas yet. Put this one there with `conceptatlas publish`."
                )
            if marker.atlas_id != atlas_id:
                raise _another_atlas(self._address)
        return OneGeneration(self._server, atlas_id, generation.graph_digest, embedded, is_coming)

    def close(self) -> None:
        self._sandbox.close()
        self._sandbox = Sandbox()
        if self._server is not None:
            self._server.close()
            self._server = None


def _another_atlas(address: str) -> ServiceError:
    return ServiceError(
        f"{address} holds another atlas. Use an empty database, or name that atlas with --atlas."
    )
