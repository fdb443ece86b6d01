"""A route is a typed function. Its signature both checks a request and describes it in the OpenAPI document.

Arguments are filled by name: `query` and `body` are pydantic models, `files` are the uploads, `snapshot` is
the newest generation, `context` is the worker's `Context`, and any other is a part of the path.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from types import UnionType
from typing import IO, Any, TypeVar, get_args, get_origin, get_type_hints

from flask import Response, request
from pydantic import BaseModel, TypeAdapter, ValidationError

from conceptatlas_api.http.context import Context
from conceptatlas_api.http.errors import RefusalError, invalid
from conceptatlas_api.http.settings import API, MEGABYTE, UPLOAD_FILES

View = TypeVar("View", bound=Callable[..., Any])
Uploads = list[tuple[str, IO[bytes]]]

# In a rule such as /documents/<id:id>/map: the converter, and the argument's name.
PATH_PART = re.compile(r"<(\w+):(\w+)>")


@dataclass(frozen=True)
class Operation:
    method: str
    rule: str
    view: Callable[..., Any]
    tag: str
    status: int = 200
    # The media types besides JSON, for a view that may return a `Response`.
    formats: Sequence[str] = ()
    # A read-only server refuses one that `writes`, and one that is `public` needs no token.
    writes: bool = False
    public: bool = False

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.view)

    @cached_property
    def output(self) -> TypeAdapter[Any] | None:
        """Its JSON answer, if it has one."""
        returned = self.hints["return"]
        kinds = get_args(returned) if isinstance(returned, UnionType) else (returned,)
        return next((TypeAdapter(kind) for kind in kinds if kind is not Response), None)

    def answer(self, context: Context, /, **arguments: Any) -> Response:
        if self.writes and context.settings.read_only:
            raise RefusalError(403, "read_only", "This server is read-only: it was started with --read-only.")
        if "query" in self.hints:
            arguments["query"] = _query(self.hints["query"])
        if "body" in self.hints:
            arguments["body"] = _body(self.hints["body"])
        if "files" in self.hints:
            arguments["files"] = _uploads(context.settings.upload_megabytes)
        if "context" in self.hints:
            arguments["context"] = context
        if "snapshot" in self.hints:
            arguments["snapshot"] = context.snapshots.current()
        result = self.view(**arguments)
        if isinstance(result, Response):
            return result
        assert self.output is not None
        response = Response(self.output.dump_json(result), self.status, mimetype="application/json")
        if self.status == 202:
            response.headers["Location"] = f"{API}/jobs/{result.id}"
        return response


class Routes:
    """The operations under one heading of the OpenAPI document."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.operations: list[Operation] = []

    def __call__(self, method: str, rule: str, **traits: Any) -> Callable[[View], View]:
        def register(view: View) -> View:
            self.operations.append(Operation(method, rule, view, self.tag, **traits))
            return view

        return register


def download(content: str | bytes, media_type: str, file_name: str) -> Response:
    """The name keeps only plain letters and digits, since it comes from users' text."""
    stem, _, suffix = file_name.rpartition(".")
    plain = "-".join(re.findall(r"[a-z0-9]+", stem.lower()))[:80]
    disposition = {"Content-Disposition": f'attachment; filename="{plain}.{suffix}"'}
    return Response(content, mimetype=media_type, headers=disposition)


def _query(model: type[BaseModel]) -> BaseModel:
    given: dict[str, str | list[str]] = {}
    for name, values in request.args.lists():
        known = model.model_fields.get(name)
        if known and get_origin(known.annotation) is list:
            given[name] = values
        elif len(values) > 1:
            raise RefusalError(400, "invalid_request", f"{name[:100]}: Give it only once.")
        else:
            given[name] = values[0]
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise invalid(error, "query") from None


def _body(model: type[BaseModel]) -> BaseModel:
    _expect("application/json")
    data = request.get_data(cache=False)
    request.stream.read(1)  # A chunked body is cut off at the limit in silence, unless more is asked for.
    try:
        return model.model_validate_json(data)
    except ValidationError as error:
        raise invalid(error, "body") from None


def _uploads(megabytes: int) -> Uploads:
    _expect("multipart/form-data")
    request.max_content_length = megabytes * MEGABYTE
    request.max_form_parts = 2 * UPLOAD_FILES
    files = request.files.getlist("files")
    if not 1 <= len(files) <= UPLOAD_FILES:
        raise RefusalError(
            400, "invalid_request", f"files: Send 1 to {UPLOAD_FILES} files, in parts of that name."
        )
    return [(file.filename or "", file.stream) for file in files]


def _expect(media_type: str) -> None:
    if request.mimetype != media_type:
        raise RefusalError(415, "unsupported_media_type", f"Send the body with Content-Type: {media_type}.")
