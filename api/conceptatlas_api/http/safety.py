"""Who may ask: the checks on every request, and the headers on every answer."""

import hmac
import math

from flask import Response, g, request

from conceptatlas_api.http.errors import RefusalError
from conceptatlas_api.http.rates import RateLimiter
from conceptatlas_api.http.settings import (
    ADDRESS_BYTES,
    API,
    LONG_TOKEN,
    ServerSettings,
    host_name,
    ip_address,
    is_loopback,
)

_COOKIE_SECONDS = 30 * 24 * 3600
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "strict-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


def check_address(settings: ServerSettings) -> None:
    if len(request.full_path) > ADDRESS_BYTES:
        raise RefusalError(
            414, "invalid_request", f"The address is past the limit of {ADDRESS_BYTES:,} bytes."
        )
    # A page of another site can point its own name at this machine, and then only Host gives it away.
    name = host_name(request.headers.get("Host", ""))
    # No site can pass off a bare address as its own.
    by_address = ip_address(name) is not None and not is_loopback(settings.host)
    if not name or not (
        is_loopback(name) or by_address or name in (settings.host.lower(), *settings.allowed_hosts)
    ):
        message = f"This server does not answer to the host {name[:100]!r}. --allow-host NAME adds a name."
        raise RefusalError(400, "host_not_allowed", message)


def check_origin() -> None:
    """Another site may link to a page, and do nothing else."""
    origin, host = request.headers.get("Origin"), request.headers["Host"].lower()
    foreign = origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}")
    embedded = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site") and (
        request.method != "GET" or request.headers.get("Sec-Fetch-Dest") != "document"
    )
    if foreign or embedded:
        raise RefusalError(403, "origin_not_allowed", "Pages of other sites may not call this server.")


def check_rate(limiter: RateLimiter) -> None:
    if request.path.startswith(API) and (wait := limiter.wait(request.remote_addr or "")):
        message = f"Too many requests: the limit is {limiter.per_second:,} a second."
        raise RefusalError(429, "rate_limited", message, {"Retry-After": str(math.ceil(wait))})


def check_access(settings: ServerSettings, writes: bool) -> None:
    """Loopback is open to every user of the machine and to any proxy on it, so a change always needs the token."""
    if writes and settings.read_only:
        raise RefusalError(403, "read_only", "This server is read-only: it was started with --read-only.")
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    name, value = _cookie(settings.secret)
    is_bearer = scheme.lower() == "bearer" and same_secret(given.strip(), settings.secret)
    if is_bearer or same_secret(request.cookies.get(name, ""), value):
        return
    if settings.token:
        raise unauthorized("This server needs its token. Send `Authorization: Bearer TOKEN`.")
    if writes:
        raise unauthorized(
            "A change needs the token that `conceptatlas serve` printed as it started. "
            "Open that address in this browser, or send `Authorization: Bearer TOKEN`."
        )


def unauthorized(message: str) -> RefusalError:
    return RefusalError(401, "unauthorized", message, {"WWW-Authenticate": "Bearer"})


def same_secret(given: str, expected: str) -> bool:
    settings: ServerSettings = g.context.settings
    is_limited = bool(given) and len(settings.secret) < LONG_TOKEN
    # The right one must wait too, or the answer would still tell it from a wrong one.
    if is_limited and (wait := settings.guesses.wait()):
        message = (
            f"Too many wrong tokens were tried. A token of {LONG_TOKEN} characters or more has no such limit."
        )
        raise RefusalError(429, "rate_limited", message, {"Retry-After": str(math.ceil(wait))})
    is_same = hmac.compare_digest(given.encode(errors="replace"), expected.encode())
    if is_limited and not is_same:
        settings.guesses.count(given)
    return is_same


def sign_in(response: Response, token: str) -> Response:
    secure = request.is_secure or request.headers.get("Origin", "").startswith("https:")
    response.set_cookie(
        *_cookie(token), _COOKIE_SECONDS, path=API, secure=secure, httponly=True, samesite="Strict"
    )
    return response


def _cookie(token: str) -> tuple[str, str]:
    """It does not give the token away. Cookies ignore ports, so each port has a name of its own."""
    port = request.host.rpartition("]")[2].partition(":")[2]
    return f"conceptatlas_{port}", hmac.new(token.encode(), b"cookie", "sha256").hexdigest()


def add_safe_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
