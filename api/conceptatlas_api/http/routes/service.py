"""The server itself: what it holds, whether it is well, and signing in."""

from dataclasses import dataclass, replace
from typing import Literal

from flask import Response, after_this_request
from pydantic import Field

from conceptatlas.ask.browse.summary import Contents, contents
from conceptatlas.ask.overview.overview import lessons
from conceptatlas.errors import AtlasError, ServiceError
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_api.http import safety
from conceptatlas_api.http.context import Context
from conceptatlas_api.http.inputs import Body
from conceptatlas_api.http.observing import metrics_text
from conceptatlas_api.http.operations import Routes

routes = Routes("Service")


@dataclass(frozen=True)
class Status:
    status: Literal["ok"] = "ok"


@dataclass(frozen=True)
class AtlasInfo(Contents):
    """`nodes` and `edges` are counts, by label and by type. `years` counts the papers.

    `generation` is 0 until there is an atlas. `lessons` and `examples`, the demo's, are among the documents.
    Topics, levels and learned prerequisites do not yet count what has changed since the last refresh.
    """

    graph: Literal["embedded", "neo4j"]
    read_only: bool
    upload_megabytes: int
    lessons: int = 0
    examples: int = 0
    changed_since_build: int = 0
    documents_since_refresh: int = 0
    edits_since_refresh: int = 0


class PostedToken(Body):
    token: str = Field(max_length=1000)


@routes("GET", "/info")
def atlas_info(context: Context) -> AtlasInfo:
    """What the atlas holds, and what this server allows."""
    settings, snapshots = context.settings, context.snapshots
    empty = AtlasInfo(
        **vars(Contents(0, {}, {}, [])),
        graph="neo4j" if settings.graph else "embedded",
        read_only=settings.read_only,
        upload_megabytes=settings.upload_megabytes,
    )

    def filled(snapshot: Snapshot) -> AtlasInfo:
        generation, refresh = snapshot.generation, snapshot.generation.refresh
        return replace(
            empty,
            **vars(snapshot.load(contents)),
            lessons=lessons(snapshot),
            examples=len(generation.examples),
            changed_since_build=generation.changed_since,
            documents_since_refresh=refresh.documents_since,
            edits_since_refresh=refresh.edits_since,
        )

    if context.began_empty and not snapshots.folder.is_built():
        return empty
    return snapshots.persist(lambda: filled(snapshots.current()))


@routes("GET", "/health", public=True)
def health() -> Status:
    """The process answers."""
    return Status()


@routes("GET", "/ready", public=True)
def ready(context: Context) -> Status:
    """The atlas can be read, and the graph answers a query."""
    try:
        context.snapshots.persist(lambda: context.snapshots.current().rows("titles", ids=[""]))
    except AtlasError as error:
        if context.settings.token:  # Anyone may ask this, and the cause names folders and servers.
            raise ServiceError(
                "The atlas or its graph cannot be read. /api/v1/info gives the cause."
            ) from error
        raise
    return Status()


@routes("GET", "/metrics", formats=["text/plain"])
def metrics(context: Context) -> Response:
    """Metrics in Prometheus's text format."""
    return Response(metrics_text(context), content_type="text/plain; version=0.0.4; charset=utf-8")


@routes("POST", "/session", public=True)
def sign_in(context: Context, body: PostedToken) -> Status:
    """Trade the token for a cookie, as the pages do."""
    token = context.settings.secret
    if not safety.same_secret(body.token.strip(), token):
        raise safety.unauthorized("That is not this server's token.")
    after_this_request(lambda response: safety.sign_in(response, token))
    return Status()
