"""`trends`."""

from pathlib import Path

import click

from conceptatlas import Atlas
from conceptatlas.ask.overview.results import MOST_CHANGES, History
from conceptatlas.show.overviews import percent, shift
from conceptatlas_api.cli import options
from conceptatlas_api.cli.output import plain, print_json, print_table

_BAR, _YEARS_SHOWN = 40, 40


@click.command()
@click.argument("concepts", nargs=-1, metavar="[CONCEPT]...")
@options.until_option
@click.option(
    "--limit",
    type=click.IntRange(1, MOST_CHANGES),
    default=15,
    show_default=True,
    metavar="N",
    help="How many.",
)
@options.atlas_option
@options.graph_option
@options.format_option()
def trends_command(
    concepts: tuple[str, ...],
    until: int | None,
    limit: int,
    atlas_path: Path,
    graph: str | None,
    output_format: str,
) -> None:
    """Show what is rising and falling, or the course of some concepts.

    \b
    conceptatlas trends --until 2019
    conceptatlas trends SVM "neural network"
    """
    with Atlas.open(atlas_path, graph=graph) as atlas:
        found = atlas.trends(concepts, until, limit=limit)
    if output_format == "json":
        print_json(found)
        return
    for history in found.concepts:
        _print_history(history)
    if not concepts and not found.recent:
        click.echo("Trends need dated papers from two years or more.")
    elif not concepts:
        for heading, changes in (("Rising", found.rising), ("Falling", found.falling)):
            if changes:
                rows = [(each.name, percent(each.before), percent(each.after)) for each in changes]
                print_table([heading, str(found.earlier), str(found.recent)], rows)
            else:
                click.echo(f"Nothing is clearly {heading.lower()} from {found.earlier} to {found.recent}.")
            click.echo()
    if found.replacements:
        replaced = [
            (
                each.task.name,
                *(f"{it.name} ({shift(it)})" for it in (each.old, each.new)),
                f"{each.earlier} → {each.recent}",
            )
            for each in found.replacements
        ]
        print_table(["In papers on", "Gave way", "Took over", "Years"], replaced)


def _print_history(history: History) -> None:
    if history.peak is None:
        click.echo(f"{plain(history.name)}: too few dated papers use it.\n")
        return
    click.secho(f"{plain(history.name)}: share of the papers, at its peak in {history.peak}", bold=True)
    first = next(each.year for each in history.years if each.documents)
    years = [
        each
        for each in history.years
        if each.year >= min(max(first, history.years[-1].year - _YEARS_SHOWN), history.peak)
    ]
    most = max(each.share for each in years)
    for each in years:
        click.echo(f"  {each.year} {percent(each.share):>6} {'█' * round(_BAR * each.share / most)}".rstrip())
    for era in history.neighbours:
        if era.concepts:
            click.echo(f"  In {era.period}, with {plain(', '.join(each.name for each in era.concepts))}")
    click.echo()
