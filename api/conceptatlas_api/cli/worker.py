"""`worker`: a Celery worker."""

import sys
from pathlib import Path

import click

from conceptatlas_api.cli import options


@click.command()
@options.broker_option
@options.folder_option
@click.option(
    "--graph", hidden=True, expose_value=False
)  # Tasks name the server; scripts may pass it anyway.
@click.option(
    "--concurrency",
    type=click.IntRange(1, 256),
    default=1,
    metavar="N",
    help="Tasks at a time.",
    show_default=True,
)
@click.option("--check", is_flag=True, help="Start nothing; fail unless a worker on this machine is alive.")
def worker_command(broker: str | None, atlas_path: Path, concurrency: int, check: bool) -> None:
    """Run the pipeline's stages for commands that name the same broker.

    The worker must see the atlas folder, under the caller's path or under --atlas. To write to Neo4j it needs
    NEO4J_USERNAME and NEO4J_PASSWORD.

    \b
    conceptatlas worker --broker redis://localhost:6379/0
    """
    if not broker:
        raise click.UsageError(
            "Name the Redis server with --broker redis://HOST:PORT, or set CONCEPTATLAS_BROKER."
        )
    from conceptatlas.analyse.runners.celery_worker import check_worker_is_alive, run_worker

    if check:
        check_worker_is_alive(broker)
    else:
        sys.exit(run_worker(broker, concurrency, atlas_path))
