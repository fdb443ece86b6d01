"""`cypher`: the graph's own language."""

import json
import logging
import sys
from pathlib import Path
from typing import Any

import click

from conceptatlas_api.cli import options
from conceptatlas_api.cli.output import print_json, print_table

log = logging.getLogger("conceptatlas")


@click.command()
@click.argument("query")
@click.option(
    "--param",
    "parameters",
    multiple=True,
    metavar="NAME=VALUE",
    callback=options.named_values,
    help="The value of $NAME: JSON if it reads as JSON, and else text.",
)
@options.atlas_option
@options.graph_option
@options.format_option("csv")
def cypher_command(
    query: str, parameters: dict[str, str], atlas_path: Path, graph: str | None, output_format: str
) -> None:
    """Ask the graph in Cypher. A QUERY of - is read from standard input.

    \b
    conceptatlas cypher 'MATCH (d:Document {year: $year}) RETURN d.title LIMIT 5' --param year=2017
    """
    from conceptatlas.analyse.embedded_file import embedded_on_demand
    from conceptatlas.show.escaping.spreadsheet import csv_text
    from conceptatlas.store.graph_access import graph_errors
    from conceptatlas.store.snapshot import Snapshots

    if query == "-":
        query = sys.stdin.buffer.read().decode("utf-8-sig", "replace")
    snapshots = Snapshots(atlas_path, graph, embedded_on_demand)
    values = {name: _value(text) for name, text in parameters.items()}
    with graph_errors():
        result = snapshots.persist(lambda: snapshots.current().graph.cypher(query, values))
    snapshots.close()
    for warning in result.warnings:
        log.warning(warning)
    if output_format == "json":
        print_json(result.rows)
        return
    rows = [[_flat(row[column]) for column in result.columns] for row in result.rows]
    if output_format == "csv":
        click.echo(csv_text(result.columns, rows).encode(), nl=False)
    else:
        # As text, since a table would round them.
        print_table(
            result.columns,
            [[repr(cell) if isinstance(cell, float) else cell for cell in row] for row in rows],
        )
        click.echo(f"{len(rows):,} {'row' if len(rows) == 1 else 'rows'}", err=True)


def _value(text: str) -> Any:
    try:
        # NaN and Infinity are words here. Python's parser would take them for numbers.
        return json.loads(text, parse_constant=str)
    except (ValueError, RecursionError):
        return text


def _flat(value: Any) -> Any:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | list) else value
