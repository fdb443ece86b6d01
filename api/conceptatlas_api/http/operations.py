"""A route is a typed function. From its signature, SpecTree checks requests and writes the OpenAPI document.

Arguments are filled by name: `query` and `body` are pydantic models, `files` are the uploads, `snapshot` is
the newest generation, `context` is the worker's `Context`, and any other is a part of the path.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import wraps
from importlib.metadata import version
from types import UnionType
from typing import Any, NamedTuple, TypeVar, Union, get_args, get_origin, get_type_hints

import spectree
from flask import Response, g, request
from pydantic import ConfigDict, RootModel, TypeAdapter, ValidationError
from spectree.plugins.flask_plugin import FlaskPlugin

from conceptatlas_api.http.errors import Error, RefusalError, invalid
from conceptatlas_api.http.inputs import PostedFiles
from conceptatlas_api.http.inputs import Uploads as Uploads
from conceptatlas_api.http.settings import API, MEGABYTE, UPLOAD_FILES

View = TypeVar("View", bound=Callable[..., Any])

_FAILURES = (400, 401, 403, 404, 409, 413, 414, 415, 422, 429, 503)
_JSON_OBJECT = TypeAdapter(dict[str, Any])
_PATH_PARTS = {"number": {"type": "integer", "minimum": 1, "maximum": 999_999_999}}


class Answer(RootModel[Any]):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)


class _Plugin(FlaskPlugin):
    def request_validation(self, _: Any, query: Any, json: Any, form: Any, *others: Any) -> None:
        """SpecTree would take a body that it cannot read for an empty one."""
        media_type = "multipart/form-data" if form else "application/json"
        if (json or form) and request.mimetype != media_type:
            raise RefusalError(
                415, "unsupported_media_type", f"Send the body with Content-Type: {media_type}."
            )
        try:
            if form:
                request.max_content_length = g.context.settings.upload_megabytes * MEGABYTE
                request.max_form_parts = 2 * UPLOAD_FILES
            elif json:
                data = request.get_data()
                request.stream.read(1)  # Else a chunked body is cut off at the limit in silence.
                _JSON_OBJECT.validate_json(data)
            super().request_validation(request, query, json, form, *others)  # type: ignore[no-untyped-call]
        except ValidationError as error:
            raise invalid(error) from None

    def fill_form(self, _: Any) -> dict[str, Any]:
        """It would not make a list of one file."""
        return {"files": request.files.getlist("files")}

    def validate_response(self, resp: Response, *_: Any) -> tuple[Response, None]:
        """SpecTree would check a CSV download against the route's JSON."""
        return resp, None

    def parse_path(self, *route: Any) -> tuple[str, list[Any]]:
        """It knows only Werkzeug's own converters."""
        path, parts = super().parse_path(*route)
        text = {"type": "string", "minLength": 1}
        return path, [part | {"schema": _PATH_PARTS.get(part["name"], text)} for part in parts]


class _Responses(spectree.Response):
    def __init__(self, status: int, model: type | None, formats: Sequence[str]) -> None:
        super().__init__(**{f"HTTP_{code}": Error for code in _FAILURES}, **{f"HTTP_{status}": model})
        self._status, self._formats = str(status), formats

    def generate_spec(self, *naming: Any) -> dict[str, Any]:
        described = super().generate_spec(*naming)
        content = described[self._status].setdefault("content", {})
        content |= {media_type: {"schema": {"type": "string"}} for media_type in self._formats}
        return described


specification = spectree.SpecTree(
    backend=_Plugin,
    title="Concept Atlas",
    version=version("conceptatlas"),
    mode="strict",
    annotations=False,
    naming_strategy=lambda model: model.__name__,
    nested_naming_strategy=lambda parent, child: child,
    security_schemes=[{"name": "token", "data": {"type": "http", "scheme": "bearer"}}],
)


class Operation(NamedTuple):
    method: str
    rule: str
    answer: Callable[..., Response]
    writes: bool
    public: bool


class Routes:
    """The operations under one heading of the OpenAPI document."""

    def __init__(self, tag: str) -> None:
        self.tag = tag
        self.operations: list[Operation] = []

    def __call__(
        self,
        method: str,
        rule: str,
        status: int = 200,
        formats: Sequence[str] = (),
        writes: bool = False,
        public: bool = False,
    ) -> Callable[[View], View]:
        """`formats` are the media types besides JSON. One that `writes` always needs the token; one `public`, never."""

        def register(view: View) -> View:
            hints = get_type_hints(view)
            kinds = (
                get_args(hints["return"])
                if get_origin(hints["return"]) in (Union, UnionType)
                else [hints["return"]]
            )
            fields = {"__annotations__": {"root": kinds[0]}, "__module__": __name__}
            model = None if kinds[0] is Response else type(f"{view.__name__}_answer", (Answer,), fields)
            answer = specification.validate(
                query=hints.get("query"),
                json=hints.get("body"),
                form=PostedFiles if "files" in hints else None,
                resp=_Responses(status, model, formats),
                tags=[self.tag],
                security=[] if public else [{"token": []}, *[{}] * (not writes)],
                operation_id=view.__name__,
            )(_answering(view, hints, model, status))
            self.operations.append(Operation(method, rule, answer, writes, public))
            return view

        return register


def _answering(
    view: Callable[..., Any], hints: dict[str, Any], model: Any, status: int
) -> Callable[..., Response]:
    @wraps(view)
    def answer(**path: Any) -> Response:
        checked = request.context  # type: ignore[attr-defined]
        given = {"query": checked.query, "body": checked.json, "context": g.context}
        if "files" in hints:
            given["files"] = [(file.filename or "", file.stream) for file in checked.form.files]
        given = path | {name: value for name, value in given.items() if name in hints}
        if "snapshot" in hints:
            snapshots = g.context.snapshots
            with g.context.turn() if request.method == "GET" else nullcontext():
                result = snapshots.persist(lambda: view(**given, snapshot=snapshots.current()))
        else:
            result = view(**given)
        if isinstance(result, Response):
            return result
        headers = {"Location": f"{API}/jobs/{result.id}"} if status == 202 else {}
        return Response(model.model_construct(result).model_dump_json(), status, headers, "application/json")

    return answer


def download(content: str | bytes, media_type: str, file_name: str) -> Response:
    """The name keeps only plain letters and digits, since it comes from users' text."""
    stem, _, suffix = file_name.rpartition(".")
    plain = "-".join(re.findall(r"[a-z0-9]+", stem.lower()))[:80]
    disposition = {"Content-Disposition": f'attachment; filename="{plain}.{suffix}"'}
    return Response(content, mimetype=media_type, headers=disposition)
