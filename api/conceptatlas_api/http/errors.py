"""Every failure in one shape."""

import json
import logging
import traceback
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field

from flask import Response, request
from pydantic import ValidationError
from werkzeug import exceptions as http

from conceptatlas.ask.browse.console import CypherError
from conceptatlas.errors import AtlasError, BusyError, InputError, NotFoundError, ServiceError
from conceptatlas_api.http.settings import MEGABYTE, UPLOAD_FILES

log = logging.getLogger("conceptatlas")

_PROBLEMS_SHOWN = 5


@dataclass(frozen=True)
class Fault:
    """`code` is for programs and `message` for people. `line` and `column` are a place in a Cypher query."""

    code: str
    message: str
    suggestions: list[str] = field(default_factory=list)
    line: int | None = None
    column: int | None = None


@dataclass(frozen=True)
class Error:
    error: Fault


class RefusalError(Exception):
    """A request that the server turns away before the product sees it."""

    def __init__(
        self, status: int, code: str, message: str, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self.status, self.code, self.headers = status, code, dict(headers or {})


def invalid(error: ValidationError) -> RefusalError:
    problems = []
    for problem in error.errors()[:_PROBLEMS_SHOWN]:
        place, cause = ".".join(map(str, problem["loc"]))[:100] or "body", problem["msg"]
        if problem["type"] == "extra_forbidden":
            cause = "There is no such parameter"
        elif len(request.args.getlist(place)) > 1:
            cause = "Give it only once"
        problems.append(f"{place}: {cause}.")
    return RefusalError(400, "invalid_request", " ".join(problems))


def error_response(error: Exception) -> Response:
    status, fault = _described(error)
    response = Response(json.dumps(asdict(Error(fault))), status, mimetype="application/json")
    if isinstance(error, RefusalError):
        response.headers.update(error.headers)
    elif isinstance(error, http.MethodNotAllowed):
        response.headers["Allow"] = ", ".join(sorted(error.valid_methods or ()))
    return response


def _described(error: Exception) -> tuple[int, Fault]:
    match error:
        case RefusalError():
            return error.status, Fault(error.code, str(error))
        case CypherError():
            return 422, Fault(error.code, str(error), line=error.line, column=error.column)
        case NotFoundError():
            return 404, Fault("not_found", str(error), list(error.suggestions))
        case InputError():
            return 422, Fault("unusable_input", str(error))
        case BusyError():
            return 409, Fault("busy", str(error))
        case ServiceError():
            return 503, Fault("service_unavailable", str(error))
        case AtlasError():
            return 503, Fault("atlas_unavailable", str(error))
        case http.NotFound():
            return 404, Fault("not_found", "There is no such route. /api/v1/openapi.json lists them.")
        case http.MethodNotAllowed():
            return 405, Fault("method_not_allowed", f"This route does not take {request.method}.")
        case http.RequestEntityTooLarge():
            files = f" and {UPLOAD_FILES} files" if request.mimetype == "multipart/form-data" else ""
            limit = (request.max_content_length or 0) // MEGABYTE
            return 413, Fault("too_large", f"The request is past the limit of {limit:,} MB{files}.")
        case http.HTTPException() if error.code and error.code < 500:
            return error.code, Fault("invalid_request", error.description or error.name)
    log.error(f"A request failed:\n{''.join(traceback.format_exception(error))}")
    return 500, Fault("internal_error", "Something went wrong in the server. Its log has the details.")
