"""`serve`: the pages and the HTTP API."""

import os
from pathlib import Path
from typing import Any

import click

from conceptatlas.errors import InputError
from conceptatlas_api.cli import options

DEFAULT_PORT = 8000
# Each worker holds its own indexes, so more than this by default would cost more memory than it is worth.
_MOST_WORKERS_UNASKED = 4


@click.command()
@options.atlas_option
@options.graph_option
@options.broker_option
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    show_default=True,
    help="Where to listen. Any address but loopback needs a token in CONCEPTATLAS_TOKEN.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    metavar="N",
    show_default=True,
    help="0 picks a free one.",
)
@click.option(
    "--allow-host",
    "allowed_hosts",
    multiple=True,
    metavar="NAME",
    help="A name by which clients reach this server, such as atlas.example.org. May be repeated.",
)
@click.option("--read-only", is_flag=True, help="Refuse every change.")
@click.option(
    "--workers",
    type=click.IntRange(1, 64),
    metavar="N",
    help="Server processes. Default: one a core, up to 4.",
)
@click.option(
    "--rate-limit",
    type=click.IntRange(0),
    metavar="N",
    help="Requests a second for each client; 0 for no limit. Default: 1000 on loopback, else 100.",
)
@click.option(
    "--upload-limit",
    "upload_megabytes",
    type=click.IntRange(1),
    default=200,
    metavar="MB",
    show_default=True,
    help="The largest upload.",
)
@click.option(
    "--cypher-timeout",
    "cypher_seconds",
    type=click.IntRange(1, 3600),
    default=10,
    metavar="SECONDS",
    show_default=True,
    help="The longest that a posted query may run.",
)
def serve_command(
    atlas_path: Path, port: int, workers: int | None, allowed_hosts: tuple[str, ...], **choices: Any
) -> None:
    """Serve the pages and the HTTP API.

    On a new folder, the pages make a first atlas. Changes need the token in the address that it prints.
    One in CONCEPTATLAS_TOKEN guards reading too.

    \b
    conceptatlas serve
    CONCEPTATLAS_TOKEN=... conceptatlas serve --host 0.0.0.0 --read-only
    """
    if os.name == "nt":
        raise InputError("The server needs Linux or macOS. On Windows, run it in WSL or in Docker.")
    from conceptatlas.analyse.runners.local_runner import available_cores
    from conceptatlas.store.folder import AtlasFolder
    from conceptatlas.store.graph_access import connect_neo4j
    from conceptatlas_api.http.server import serve
    from conceptatlas_api.http.settings import LONG_TOKEN, ServerSettings

    folder = AtlasFolder(atlas_path)
    token = os.environ.pop("CONCEPTATLAS_TOKEN", "").strip() or None  # No child process needs it.
    settings = ServerSettings(folder.path, token=token, allowed_hosts=_host_names(allowed_hosts), **choices)
    if folder.is_built() or settings.read_only:
        folder.current()
    else:
        folder.check_usable()
    if settings.graph:
        connect_neo4j(settings.graph).close()  # Checks the address only: the server may still be starting.
    if token and len(token) < LONG_TOKEN:
        click.echo(
            f"Warning: the token has fewer than {LONG_TOKEN} characters, so guesses at it are limited, "
            "and whoever keeps guessing shuts everyone out. `openssl rand -hex 24` makes a long one.",
            err=True,
        )

    def announce(address: str) -> None:
        query = "" if token or settings.read_only else f"/?token={settings.made_token}"
        click.echo(f"Serving {folder.path} at {address}{query} (Ctrl-C stops it)", err=True)
        if not folder.is_built():
            click.echo("There is no atlas in that folder yet. Open the address to make one.", err=True)

    serve(settings, port, workers or min(available_cores(), _MOST_WORKERS_UNASKED), announce)


def _host_names(given: tuple[str, ...]) -> tuple[str, ...]:
    from conceptatlas_api.http.settings import host_name

    for name in given:
        if not host_name(name):
            raise InputError(f"--allow-host takes a bare name such as atlas.example.org, and not {name!r}.")
    return tuple(map(host_name, given))
