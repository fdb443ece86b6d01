"""The Flask application: the routes, the pages, and the checks before both."""

from pathlib import Path

from flask import Flask, Response, g, request
from werkzeug.exceptions import NotFound

from conceptatlas_api.http import observing, safety
from conceptatlas_api.http.addresses import EscapedSlashes, IdConverter, NumberConverter
from conceptatlas_api.http.context import Context
from conceptatlas_api.http.errors import error_response
from conceptatlas_api.http.operations import specification
from conceptatlas_api.http.rates import RateLimiter
from conceptatlas_api.http.routes import asking, browsing, changing, cypher, judging, overview, service
from conceptatlas_api.http.settings import API, JSON_BYTES

WEB = Path(__file__).parent.parent / "web"
OPERATIONS = [
    operation
    for module in (asking, overview, browsing, cypher, changing, judging, service)
    for operation in module.routes.operations
]
# The browser draws each of these from the one HTML file.
PAGES = (
    *(
        "/",
        "/search",
        "/reading-list",
        "/path",
        "/trends",
        "/missing",
        "/cypher",
        "/add",
        "/edits",
        "/judge",
        "/judge/report",
    ),
    *("/topics", "/authors", "/venues"),
    *(f"/{kind}/<id:id>" for kind in ("papers", "concepts", "topics", "authors", "venues")),
)


def create_app(context: Context, limiter: RateLimiter) -> Flask:
    app = Flask(__name__, static_folder=WEB, static_url_path="/static")
    app.config["MAX_CONTENT_LENGTH"] = JSON_BYTES
    app.url_map.converters |= {"id": IdConverter, "number": NumberConverter}
    app.url_map.merge_slashes = False
    app.wsgi_app = EscapedSlashes(app.wsgi_app)  # type: ignore[method-assign]
    operations = {operation.answer.__name__: operation for operation in OPERATIONS}
    for name, operation in operations.items():
        app.add_url_rule(API + operation.rule, name, operation.answer, methods=[operation.method])
    app.add_url_rule(f"{API}/openapi.json", "openapi", lambda: specification.spec)

    def page(**_: str) -> Response:
        return app.send_static_file("index.html")

    for rule in PAGES:
        app.add_url_rule(rule, "page", page)

    @app.before_request
    def check() -> None:
        observing.start_request()
        g.context = context
        safety.check_address(context.settings)
        safety.check_origin()
        safety.check_rate(limiter)
        if (operation := operations.get(request.endpoint or "")) and not operation.public:
            safety.check_access(context.settings, operation.writes)

    @app.errorhandler(Exception)
    def fail(error: Exception) -> Response:
        is_page = not request.path.startswith(API) and "text/html" in request.headers.get("Accept", "")
        if isinstance(error, NotFound) and is_page:
            return Response((WEB / "index.html").read_bytes(), 404, mimetype="text/html")
        return error_response(error)

    app.after_request(safety.add_safe_headers)
    app.after_request(observing.finish_request)
    return app
