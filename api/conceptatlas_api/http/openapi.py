"""The OpenAPI document, made from the routes' signatures and the product's own result types."""

import inspect
from collections.abc import Hashable, Sequence
from importlib.metadata import version
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode

from conceptatlas_api.http.errors import Error
from conceptatlas_api.http.operations import PATH_PART, Operation
from conceptatlas_api.http.settings import API, UPLOAD_FILES

Json = dict[str, Any]

_FAILURES = {
    400: "The request breaks this document, or names a host that the server does not answer to.",
    401: "The token is missing or wrong.",
    403: "The request comes from another site, or would change a read-only atlas.",
    404: "The atlas does not hold what the request names.",
    409: "Too many jobs are waiting.",
    413: "The body is past the limit.",
    414: "The address is too long.",
    415: "The body has another media type.",
    422: "The request is well formed, and cannot be done.",
    429: "Too many requests. Retry-After says when to try again.",
    503: "The atlas folder or the graph server cannot be read.",
}
_PATH_PARTS: dict[str, Json] = {
    "id": {"type": "string", "minLength": 1},
    "number": {"type": "integer", "minimum": 1, "maximum": 999_999_999},
}
_FILE = {"type": "string", "format": "binary"}
_UPLOADS = {
    "type": "object",
    "properties": {"files": {"type": "array", "items": _FILE, "minItems": 1, "maxItems": UPLOAD_FILES}},
    "required": ["files"],
}


class _Schemas(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        """An answer has every field, also those that have defaults."""
        return self.mode == "serialization" or super().field_is_required(field, total)


def openapi_document(operations: Sequence[Operation], needs_token: bool) -> Json:
    described: list[tuple[Hashable, JsonSchemaMode, TypeAdapter[Any]]]
    described = [("error", "serialization", TypeAdapter(Error))]
    for operation in operations:
        if operation.output:
            described.append((operation.view, "serialization", operation.output))
        if "body" in operation.hints:
            described.append((operation.view, "validation", TypeAdapter(operation.hints["body"])))
    schemas, shared = TypeAdapter.json_schemas(
        described, ref_template="#/components/schemas/{model}", schema_generator=_Schemas
    )
    paths: dict[str, Json] = {}
    for operation in operations:
        path = API + PATH_PART.sub(r"{\2}", operation.rule)
        paths.setdefault(path, {})[operation.method.lower()] = _operation(operation, schemas)
    error = {"application/json": {"schema": schemas["error", "serialization"]}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Concept Atlas", "version": version("conceptatlas")},
        "paths": paths,
        "security": [{"token": []}] if needs_token else [],
        "components": {
            "schemas": shared["$defs"],
            "responses": {
                f"Error{code}": {"description": text, "content": error} for code, text in _FAILURES.items()
            },
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(operation: Operation, schemas: dict[Any, Json]) -> Json:
    summary, _, details = (inspect.getdoc(operation.view) or "").partition("\n\n")
    content: Json = {media_type: {"schema": {"type": "string"}} for media_type in operation.formats}
    if operation.output:
        content = {"application/json": {"schema": schemas[operation.view, "serialization"]}} | content
    failures = {str(code): {"$ref": f"#/components/responses/Error{code}"} for code in _failures(operation)}
    described = {
        "operationId": operation.view.__name__,
        "tags": [operation.tag],
        "summary": summary,
        "description": details,
        "parameters": _parameters(operation),
        "responses": {str(operation.status): {"description": summary, "content": content}} | failures,
    }
    if "body" in operation.hints:
        body = {"application/json": {"schema": schemas[operation.view, "validation"]}}
        described["requestBody"] = {"required": True, "content": body}
    if "files" in operation.hints:
        described["requestBody"] = {
            "required": True,
            "content": {"multipart/form-data": {"schema": _UPLOADS}},
        }
    return described | ({"security": []} if operation.public else {})


def _failures(operation: Operation) -> list[int]:
    codes = {400, 401, 403, 404, 414, 422, 429, 503}
    if {"body", "files"} & operation.hints.keys():
        codes |= {413, 415}
    return sorted(codes | ({409} if operation.status == 202 else set()))


def _parameters(operation: Operation) -> list[Json]:
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": _PATH_PARTS[converter]}
        for converter, name in PATH_PART.findall(operation.rule)
    ]
    if "query" in operation.hints:
        model = operation.hints["query"].model_json_schema(schema_generator=_Schemas)
        for name, schema in model["properties"].items():
            parameter = {"name": name, "in": "query", "required": name in model.get("required", ())}
            if "description" in schema:
                parameter["description"] = schema.pop("description")
            # An address has no null: an optional parameter is left out.
            parameters.append(parameter | {"schema": schema["anyOf"][0] if "anyOf" in schema else schema})
    return parameters
