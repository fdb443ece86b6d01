"""What `conceptatlas serve` was asked for, and the limits that every request is held to."""

import ipaddress
import re
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from conceptatlas.errors import InputError
from conceptatlas_api.http.rates import Guesses

API = "/api/v1"
MEGABYTE = 1 << 20
JSON_BYTES = 2 * MEGABYTE
UPLOAD_FILES = 500
# An address holds a whole reading-list request, with all that its reader knows and has read.
ADDRESS_BYTES = 65_536
THREADS = 8
# Slow queries may hold this many of a worker's threads, so that other requests always have some.
CYPHER_THREADS = THREADS // 2
LOOPBACK_RATE, NETWORK_RATE = 1000, 100
# A shorter token could be found at the rate that requests are let in, so guesses at it are limited.
LONG_TOKEN = 16
_HOST = re.compile(r"(\[[0-9a-f:.]+\]|[\w.-]+?)\.?(?::[0-9]{1,5})?", re.ASCII)


@dataclass(frozen=True)
class ServerSettings:
    atlas: Path
    graph: str | None = None
    broker: str | None = field(default=None, repr=False)
    host: str = "127.0.0.1"
    # The user's own, which guards reading too.
    token: str | None = field(default=None, repr=False)
    made_token: str = field(default_factory=lambda: secrets.token_hex(24), repr=False)
    allowed_hosts: tuple[str, ...] = ()
    read_only: bool = False
    # Requests a second for each client. None is the default for the address, and 0 is no limit.
    rate_limit: int | None = None
    upload_megabytes: int = 200
    cypher_seconds: float = 10.0
    guesses: Guesses = field(default_factory=Guesses, repr=False, compare=False)

    def __post_init__(self) -> None:
        if not self.token and not is_loopback(self.host):
            raise InputError(
                f"Other machines could reach {self.host or 'that address'}, so it needs a token. "
                "Set CONCEPTATLAS_TOKEN to a long random text, such as that of `openssl rand -hex 24`."
            )
        if self.token and not all("!" <= character <= "~" for character in self.token):
            raise InputError("The token must be printable ASCII without spaces, as it travels in a header.")

    @property
    def secret(self) -> str:
        return self.token or self.made_token

    @property
    def rate(self) -> int:
        if self.rate_limit is not None:
            return self.rate_limit
        return LOOPBACK_RATE if is_loopback(self.host) else NETWORK_RATE


def ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    address = ip_address(host)
    return address.is_loopback if address else host.lower() == "localhost"


def host_name(header: str) -> str:
    """Without its port. Empty if it is no host."""
    found = _HOST.fullmatch(header.lower())
    return found[1] if found else ""
