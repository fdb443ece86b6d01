"""`mcp`: the atlas as tools for an assistant."""

import contextlib
from pathlib import Path

import click

from conceptatlas_api.cli import options


@click.command()
@options.atlas_option
@options.graph_option
def mcp_command(atlas_path: Path, graph: str | None) -> None:
    """Let an assistant ask the atlas, over the Model Context Protocol.

    The assistant's program starts this, and speaks to it on standard input and output. The tools only read.

    \b
    {"mcpServers": {"atlas": {"command": "conceptatlas", "args": ["mcp", "--atlas", "/path/to/atlas"]}}}
    """
    from conceptatlas.analyse.embedded_file import embedded_on_demand
    from conceptatlas.store.snapshot import Snapshots
    from conceptatlas_api.mcp.server import create_server

    with contextlib.closing(Snapshots(atlas_path, graph, embedded_on_demand)) as snapshots:
        snapshots.current()
        create_server(snapshots).run()
