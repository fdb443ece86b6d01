"""`search`, `expand` and `rerank`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import conceptatlas
from conceptatlas.ask.search.results import Hit
from conceptatlas_api.cli.options import atlas_option, format_option, until_option
from conceptatlas_api.cli.output import plain, print_json, print_table

_AUTHORS_SHOWN = 3
_LINKS_SHOWN = 2
_PATH = click.Path(path_type=Path)


@click.command("search")
@click.argument("query", nargs=-1)
@click.option("--like", metavar="ID", help="In place of a query: find papers like this one.")
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="How many papers.")
@click.option("--since", type=int, metavar="YEAR", help="Leave out whatever is earlier than this year.")
@until_option
@click.option("--venue", metavar="NAME", help="Only papers of this venue, such as ACL.")
@click.option("--author", metavar="NAME", help="Only papers by this person: a full name or a family name.")
@click.option("--topic", metavar="NAME", help="Only papers on this topic: a name or an id from `topics`.")
@format_option()
@atlas_option
def search_command(
    query: tuple[str, ...], like: str | None, output_format: str, atlas_path: Path, **limits: Any
) -> None:
    """Find papers, and see which of their concepts matched.

    \b
    conceptatlas search "attention for machine translation" --since 2015 --venue ACL
    conceptatlas search --like N19-1423
    """
    if bool(query) == (like is not None):
        raise click.UsageError("Give either a query or --like ID.")
    with conceptatlas.Atlas.open(atlas_path) as atlas:
        hits = atlas.search(" ".join(query), **limits) if like is None else atlas.similar(like, **limits)
    if not hits:
        click.echo("No paper matches.", err=True)
    _print_hits(hits, output_format)


@click.command("expand")
@click.argument("query", nargs=-1, required=True)
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="How many concepts.")
@format_option("opensearch")
@atlas_option
def expand_command(query: tuple[str, ...], limit: int, output_format: str, atlas_path: Path) -> None:
    """Turn a query into weighted concepts, for another search engine.

    With --format opensearch it prints a request for an index that was made by `export`.

    \b
    conceptatlas expand "translating rare words" --format json
    """
    text = " ".join(query)
    with conceptatlas.Atlas.open(atlas_path) as atlas:
        concepts = atlas.expand_query(text, limit)
    if output_format == "opensearch":
        from conceptatlas.show.exports.opensearch import query_body

        print_json(query_body(text, concepts))
    elif output_format == "json":
        print_json(concepts)
    elif concepts:
        rows = [
            (each.weight, each.name, "the query" if each.in_query else "its best hits") for each in concepts
        ]
        print_table(["Weight", "Concept", "From"], rows)
    else:
        click.echo("No concept matches.", err=True)


@click.command("rerank")
@click.argument("query", required=False)
@click.argument("ids", nargs=-1, metavar="[ID]...")
@click.option(
    "--run", type=_PATH, help="In place of QUERY and IDs: a TREC run. It is printed in its new order."
)
@click.option("--queries", type=_PATH, help="The run's queries, as for `evaluate`.")
@format_option()
@atlas_option
def rerank_command(
    query: str | None,
    ids: tuple[str, ...],
    run: Path | None,
    queries: Path | None,
    output_format: str,
    atlas_path: Path,
) -> None:
    """Reorder another search engine's hits.

    Give their ids, best first, as arguments or one to a line on standard input.

    \b
    conceptatlas rerank "subword units" P16-1162 N19-1423 D18-2012
    conceptatlas rerank --run bm25.run --queries queries.jsonl > reranked.run
    """
    if (run is None) != (queries is None) or (run is None) == (query is None):
        raise click.UsageError("Give either a query and ids, or both --run and --queries.")
    with conceptatlas.Atlas.open(atlas_path) as atlas:
        if query is not None:
            _print_hits(atlas.rerank(query, ids or _piped_ids()), output_format)
        elif run and queries:
            _rerank_run(atlas, run, queries, output_format)


def _piped_ids() -> list[str]:
    from conceptatlas.ask.search.trec_files import ids_in

    ids = [] if sys.stdin.isatty() else ids_in(sys.stdin.buffer.read())
    if not ids:
        raise click.UsageError("Give the ids of the hits, after the query or on standard input.")
    return ids


def _rerank_run(atlas: "conceptatlas.Atlas", run: Path, queries: Path, output_format: str) -> None:
    from conceptatlas.ask.search.trec_files import read_run_with_queries, run_text

    searches = read_run_with_queries(run, queries)
    reranked = {identifier: atlas.rerank(text, hits) for identifier, (text, hits) in searches.items()}
    if output_format == "json":
        print_json(reranked)
    else:
        rankings = {query: [(hit.id, hit.score) for hit in hits] for query, hits in reranked.items()}
        click.echo(run_text(rankings, "conceptatlas"), nl=False)


def _print_hits(hits: Sequence[Hit], output_format: str) -> None:
    if output_format == "json":
        print_json(hits)
        return
    width = len(str(len(hits)))
    for rank, hit in enumerate(hits, 1):
        title = click.style(plain(hit.title or hit.id), bold=True)
        click.echo(f"{rank:>{width}}  {title}" + (f"  ({hit.year})" if hit.year is not None else ""))
        for line in _details(hit):
            click.echo(" " * (width + 2) + plain(line))


def _details(hit: Hit) -> list[str]:
    authors = "; ".join(hit.authors[:_AUTHORS_SHOWN]) + (
        " et al." if len(hit.authors) > _AUTHORS_SHOWN else ""
    )
    lines = ["  ".join(part for part in (hit.id, hit.book or hit.venue, authors) if part)]
    if hit.concepts:
        lines.append(f"concepts: {', '.join(hit.concepts)}")
    if hit.links:
        links = (
            f"{link.source} -{f'[{link.phrase}]' if link.phrase else ''}- {link.target}"
            for link in hit.links[:_LINKS_SHOWN]
        )
        lines.append(f"links: {'; '.join(links)}")
    return lines
