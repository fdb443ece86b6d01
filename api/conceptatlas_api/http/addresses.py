"""Ids in paths. A paper's id may hold anything, a DOI's slashes too."""

import re
from collections.abc import Iterable
from urllib.parse import unquote, urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.routing import BaseConverter

_UNDER_A_PAPER = ("map", "text", "similar", "references", "citations", "works", "lineage")
_SLASH_OR_PERCENT = re.compile("(%2[fF]|%25)")


class IdConverter(BaseConverter):
    # It may hold slashes, but it does not end like the routes under a paper.
    regex = r"[^/][\s\S]*?" + "".join(f"(?<!/{route})" for route in _UNDER_A_PAPER)
    part_isolating = False
    weight = 200

    def to_python(self, value: str) -> str:
        return unquote(value)


class NumberConverter(BaseConverter):
    regex = r"[1-9][0-9]{0,8}"

    def to_python(self, value: str) -> int:
        return int(value)


class EscapedSlashes:
    """WSGI decodes %2F, after which the id `a/map` could not be told from the map of `a`. This keeps it."""

    def __init__(self, application: WSGIApplication) -> None:
        self._application = application

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        raw = environ.get("RAW_URI", "").partition("?")[0]
        if "%" in raw:
            parts = _SLASH_OR_PERCENT.split(raw if raw.startswith("/") else urlsplit(raw).path)
            parts[::2] = [unquote(part, "latin-1").replace("%", "%25") for part in parts[::2]]
            environ["PATH_INFO"] = "".join(parts)
        return self._application(environ, start_response)
