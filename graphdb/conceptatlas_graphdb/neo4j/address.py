"""Where a Neo4j server is, kept apart from the password so that no message can show it."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

from conceptatlas_graphdb.errors import GraphUnavailableError

_SCHEME = re.compile(r"(bolt|neo4j)(\+s|\+ssc)?", re.IGNORECASE)
_HOST = re.compile(r"(?P<host>[\w-]{1,63}(\.[\w-]{1,63})*\.?|\[[0-9a-fA-F:.]+\])(:(?P<port>[0-9]{1,5}))?/?")


@dataclass(frozen=True)
class Login:
    address: str
    username: str
    password: str | None = field(repr=False)


def parse_login(address: str, username: str | None, password: str | None) -> Login:
    """A user name and password inside the address win over those beside it."""
    scheme, _, rest = address.strip().partition("://")
    # A password may hold any character, so the host is whatever follows the last @.
    credentials, _, place = rest.rpartition("@")
    host = _HOST.fullmatch(place)
    if not _SCHEME.fullmatch(scheme) or host is None or int(host["port"] or 0) > 65535:
        raise GraphUnavailableError(
            "The graph's address must look like bolt://HOST:7687 (or neo4j://, bolt+s://, neo4j+s://). "
            "Give the password in NEO4J_PASSWORD."
        )
    inner_username, _, inner_password = credentials.partition(":")
    return Login(
        f"{scheme.lower()}://{host['host']}:{host['port'] or 7687}",
        unquote(inner_username) or username or "neo4j",
        unquote(inner_password) or password,
    )
