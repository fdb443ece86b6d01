"""`evaluate`."""

from pathlib import Path

import click

import conceptatlas
from conceptatlas_api.cli.options import atlas_option, format_option
from conceptatlas_api.cli.output import print_json, print_table

_PATH = click.Path(path_type=Path)


@click.command("evaluate")
@click.option(
    "--queries", type=_PATH, required=True, help="JSON Lines with _id and text, or lines of ID<tab>QUERY."
)
@click.option("--qrels", type=_PATH, required=True, help="Relevance judgments, as BEIR or TREC writes them.")
@click.option("--runs", type=_PATH, metavar="DIR", help="Write a TREC run for each system into this folder.")
@click.option("--overwrite", is_flag=True, help="Replace earlier runs in that folder.")
@format_option()
@atlas_option
def evaluate_command(
    queries: Path, qrels: Path, runs: Path | None, overwrite: bool, output_format: str, atlas_path: Path
) -> None:
    """Measure what the maps add to search on your own queries.

    \b
    conceptatlas evaluate --queries queries.jsonl --qrels qrels.tsv --runs runs
    """
    with conceptatlas.Atlas.open(atlas_path) as atlas:
        result = atlas.evaluate(queries, qrels, runs=runs, overwrite=overwrite)
    if output_format == "json":
        print_json(result)
        return
    rows = [(each.system, each.ndcg_at_10, each.recall_at_100, each.mrr_at_10) for each in result.systems]
    print_table(["System", "nDCG@10", "Recall@100", "MRR@10"], rows)
    click.echo(f"\nnDCG@10 of {result.systems[-1].system}, with 95% intervals (queries: {result.queries:,}):")
    for gain in result.gains:
        click.echo(f"  {gain.ndcg_at_10:+.3f} [{gain.low:+.3f}, {gain.high:+.3f}] against {gain.over}")
