"""`export`."""

from pathlib import Path

import click

import conceptatlas
from conceptatlas_api.cli.options import atlas_option
from conceptatlas_api.cli.output import plain

_NEXT_STEPS = {
    "neo4j": "In that folder, with Neo4j stopped, run: neo4j-admin database import full neo4j @import.args",
    "obsidian": "In Obsidian, choose 'Open folder as vault'.",
    "opensearch": "Create an index from mapping.json, then POST each bulk file to INDEX/_bulk.",
    "elasticsearch": "Create an index from mapping.json, then POST each bulk file to INDEX/_bulk.",
}


@click.command("export")
@click.argument("path", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "export_format",
    metavar="NAME",
    help="graphml, gexf, neo4j, parquet, csv, obsidian, jsonl, bibtex, ris, papers-csv, opensearch or "
    "elasticsearch. Needed unless PATH ends in .graphml, .gexf, .jsonl, .bib, .ris or .csv.",
)
@click.option("--node", "nodes", multiple=True, metavar="LABEL", help="Only nodes of this label. Repeat it.")
@click.option(
    "--edge",
    "edges",
    multiple=True,
    metavar="TYPE",
    help="Only edges of this type, with their nodes. Repeat it.",
)
@click.option("--overwrite", is_flag=True, help="Replace the file, or an earlier export in the folder.")
@atlas_option
def export_command(
    path: Path,
    export_format: str | None,
    nodes: tuple[str, ...],
    edges: tuple[str, ...],
    overwrite: bool,
    atlas_path: Path,
) -> None:
    """Write the atlas for Gephi, Neo4j, Obsidian or a search engine.

    \b
    graphml, gexf  one file: the graph, for Gephi, Cytoscape or igraph
    neo4j          a folder of CSV for neo4j-admin import
    parquet, csv   a folder with a table for each kind of node and edge
    obsidian       a vault with a note for each paper, concept and topic
    jsonl          one file: each document's concept map
    bibtex, ris    one file: every paper, for a reference manager; papers-csv for a spreadsheet
    opensearch     a folder of bulk files and their mapping; also for elasticsearch

    \b
    conceptatlas export prerequisites.gexf --node Concept --edge DEPENDS_ON
    conceptatlas export vault --format obsidian
    """
    with conceptatlas.Atlas.open(atlas_path) as atlas:
        written = atlas.export(path, export_format, nodes=nodes, edges=edges, overwrite=overwrite)
    counts = ", ".join(f"{count:,} {name}" for name, count in written.counts.items() if count)
    click.echo(f"Wrote {plain(path)}: {counts or 'no nodes or edges'}.", err=True)
    if written.format in _NEXT_STEPS:
        click.echo(_NEXT_STEPS[written.format], err=True)
