"""`build`, `add`, `remove` and `publish`."""

import contextlib
import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from conceptatlas.analyse.changes import Changes
from conceptatlas.read.options import ReadOptions
from conceptatlas.settings import ALL_ENCODED_UP_TO, CHOICES, RANGES
from conceptatlas_api.cli import options
from conceptatlas_api.cli.output import plain, print_json
from conceptatlas_api.cli.progress import shown_progress

if TYPE_CHECKING:
    from conceptatlas.analyse.writer import Writer

Decorator = Callable[[options.Command], options.Command]

_PAPERS_NAMED = 100


def service_options(command: options.Command) -> options.Command:
    """For the commands whose work is too small to share between processes."""
    return options.folder_option(options.graph_option(options.broker_option(command)))


def writer_options(command: options.Command) -> options.Command:
    """Adds what `writer_for` takes."""
    workers = click.option(
        "--workers", type=click.IntRange(1, 256), metavar="N", help="Local processes.  [default: one a core]"
    )
    return service_options(workers(command))


@contextlib.contextmanager
def writer_for(
    atlas_path: Path, graph: str | None = None, broker: str | None = None, workers: int | None = None
) -> Iterator["Writer"]:
    from conceptatlas.analyse.writer import Writer
    from conceptatlas.store.folder import AtlasFolder

    with shown_progress() as progress:
        yield Writer(AtlasFolder(atlas_path), graph, broker, workers, progress)


def _setting(name: str, text: str) -> Decorator[Any]:
    flag = f"--{name.replace('_', '-')}"
    if name in CHOICES:
        return click.option(flag, type=click.Choice(CHOICES[name]), help=text)
    return click.option(flag, type=click.IntRange(*RANGES[name]), metavar="N", help=text)


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@writer_options
@options.reading_options
@_setting("topics", "The number of topics. 0, the default, follows the number of papers.")
@_setting("seed", "The same documents and seed give the same atlas.")
@_setting("topic_model", "The library that fits the topics.")
@_setting("dependency_method", "The source of DEPENDS_ON.")
@click.option("--traces", metavar="FILE", help="Readers' ways from concept to concept, for information-flow.")
@_setting("map_variant", "Our model, or one of the GT-D2G paper's.")
@_setting("map_size", "The most concepts in a map (10).")
@_setting("parser", "corenlp is the paper's parser: slow, and it needs Java.")
@click.option("--word-vectors", metavar="FILE", help="GloVe or word2vec vectors for the map model.")
@click.option("--device", metavar="auto|cpu|cuda", help="Where the map model runs.")
@click.option(
    "--text-vectors/--no-text-vectors",
    default=None,
    help=f"Encode every paper for search, or none.  [default: over {ALL_ENCODED_UP_TO:,} papers, a sample]",
)
@options.format_option()
def build_command(
    sources: tuple[str, ...],
    atlas_path: Path,
    graph: str | None,
    broker: str | None,
    workers: int | None,
    reading: ReadOptions,
    output_format: str,
    **choices: Any,
) -> None:
    """Take in files or folders, learn the models, and publish the graph.

    The documents already in the atlas stay, and so do the settings of earlier builds. Only the demo's give way to
    yours. A build that was cut off resumes when you run it again.

    \b
    conceptatlas build library.bib pdfs/
    conceptatlas build --topics 40
    """
    with writer_for(atlas_path, graph, broker, workers) as writer:
        changes = writer.build(sources, choices, reading)
    _report(changes, atlas_path, output_format)


@click.command()
@click.argument("sources", nargs=-1, metavar="[SOURCE]...")
@writer_options
@options.reading_options
@click.option(
    "--replace", is_flag=True, help="Let another paper take a stored id, and not be added beside it."
)
@options.format_option()
def add_command(
    sources: tuple[str, ...], reading: ReadOptions, replace: bool, output_format: str, **place: Any
) -> None:
    """Add papers, or update changed ones, and keep the models.

    \b
    conceptatlas add this-week.ris
    """
    options.require_sources(sources, reading)
    with writer_for(**place) as writer:
        changes = writer.add(sources, dataclasses.replace(reading, replace=replace))
    _report(changes, place["atlas_path"], output_format)


@click.command()
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@writer_options
@options.format_option()
def remove_command(ids: tuple[str, ...], output_format: str, **place: Any) -> None:
    """Remove papers, and keep the models.

    \b
    conceptatlas remove N19-1423 P02-1040
    """
    with writer_for(**place) as writer:
        changes = writer.remove(ids)
    _report(changes, place["atlas_path"], output_format)


@click.command()
@service_options
@options.format_option()
def publish_command(output_format: str, **place: Any) -> None:
    """Put the atlas into Neo4j, or bring it up to date there.

    \b
    NEO4J_PASSWORD=... conceptatlas publish --graph bolt://localhost:7687
    """
    with writer_for(**place) as writer:
        written = writer.publish()
    if output_format == "json":
        print_json({"written": written})
    else:
        click.echo(f"Neo4j is up to date. {written:,} nodes and edges were written or deleted.")


def _report(changes: Changes, atlas_path: Path, output_format: str) -> None:
    if output_format == "json":
        print_json(changes)
        return
    if changes.read or changes.skipped:
        click.echo(f"Records: {changes.read:,} read, {changes.merged:,} merged, {changes.skipped:,} skipped.")
    for paper in changes.papers[:_PAPERS_NAMED]:
        place = " > ".join(dict.fromkeys((paper.theme, paper.topic))) or "fits no theme"
        click.echo(f"{plain(paper.id)}  {plain(paper.title)}\n    {plain(place)}")
    if others := Counter(paper.theme or "no theme" for paper in changes.papers[_PAPERS_NAMED:]):
        themes = ", ".join(f"{count:,} on {theme}" for theme, count in others.most_common())
        click.echo(plain(f"... and {others.total():,} more: {themes}."))
    counts = {"added": changes.added, "replaced": changes.replaced, "removed": changes.removed}
    changed = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count) or "none changed"
    click.echo(f"Documents in {plain(atlas_path)}: {changes.documents:,} ({changed}).")
