"""`neo4j start|stop`: a local Neo4j that holds the atlas."""

from pathlib import Path

import click

from conceptatlas import Atlas
from conceptatlas_api.cli import options
from conceptatlas_api.cli.output import plain, print_json

_PORT = click.IntRange(1, 65535)


@click.group()
def neo4j_command() -> None:
    """Run a local Neo4j that holds this atlas: all of Cypher, and Neo4j's Browser."""


@neo4j_command.command()
@options.atlas_option
@click.option("--port", type=_PORT, metavar="N", help="For Bolt. Default: 7687, or the next that is free.")
@click.option("--browser-port", type=_PORT, metavar="N", help="Default: 7474, or the next that is free.")
@options.format_option()
def start(atlas_path: Path, port: int | None, browser_port: int | None, output_format: str) -> None:
    """Load the atlas into Neo4j, on loopback, and leave it running. It follows every change.

    It needs Java 17 or 21, and Maven for the first download. The password is NEO4J_PASSWORD, or a new one.

    \b
    conceptatlas neo4j start
    conceptatlas cypher --graph bolt://127.0.0.1:7687 'MATCH (d:Document) RETURN count(*)'
    """
    with Atlas.open(atlas_path) as atlas:
        server = atlas.start_neo4j(port=port, browser_port=browser_port)
    if output_format == "json":
        print_json(server)
        return
    click.echo(f"Neo4j holds the atlas at {server.address}")
    if server.browser:
        click.echo(f"  Browser   {server.browser}")
    click.echo(f"  User      {server.username}\n  Password  in {plain(server.password_file)}")
    click.echo(f"Commands use it with --graph {server.address}, and need no password.")
    click.echo("`conceptatlas neo4j stop` ends it.")


@neo4j_command.command()
@options.folder_option
def stop(atlas_path: Path) -> None:
    """Stop it. Its files are deleted, unless you have added something to the graph."""
    from conceptatlas.analyse.local_neo4j import LocalNeo4j
    from conceptatlas.store.folder import AtlasFolder

    was_running = LocalNeo4j(AtlasFolder(atlas_path)).stop()
    click.echo("Neo4j has stopped." if was_running else "This atlas's Neo4j was not running.")
