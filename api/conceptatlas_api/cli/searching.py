"""`search`, `expand` and `rerank`."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

import conceptatlas
from conceptatlas.ask.search.results import Count, Hit, SearchSummary
from conceptatlas_api.cli.options import atlas_option, format_option, until_option
from conceptatlas_api.cli.output import plain, print_json, print_table

_AUTHORS_SHOWN = 3
_LINKS_SHOWN = 2
_BIBLIOGRAPHIES = ("bibtex", "ris", "csv")
_PATH = click.Path(path_type=Path)


@click.command("search")
@click.argument("query", nargs=-1)
@click.option("--like", metavar="ID", help="In place of a query: find papers like this one.")
@click.option("--limit", type=click.IntRange(min=1), default=10, show_default=True, help="How many papers.")
@click.option("--since", type=int, metavar="YEAR", help="Leave out whatever is earlier than this year.")
@until_option
@click.option("--venue", metavar="NAME", help="Only papers of this venue, such as ACL.")
@click.option("--author", metavar="NAME", help="Only papers by this person: a name, a family name or an id.")
@click.option("--topic", metavar="NAME", help="Only papers on this topic: a name or an id from `topics`.")
@click.option("--task", metavar="NAME", help="Only papers with this task, or a narrower one.")
@click.option("--method", metavar="NAME", help="Likewise, a method.")
@click.option("--data", metavar="NAME", help="Likewise, a data set.")
@click.option("--metric", metavar="NAME", help="Likewise, a metric.")
@click.option("--counts", is_flag=True, help="In place of the hits: their tasks, methods, data and metrics.")
@format_option(*_BIBLIOGRAPHIES)
@atlas_option
def search_command(
    query: tuple[str, ...],
    like: str | None,
    limit: int,
    counts: bool,
    output_format: str,
    atlas_path: Path,
    **filters: Any,
) -> None:
    """Find papers by subject, author, phrase or DOI, and see why each matched.

    \b
    conceptatlas search "attention for machine translation" --since 2015 --venue ACL
    conceptatlas search "Sennrich 2016 back-translation"
    conceptatlas search "data sets for summarization" --metric ROUGE
    conceptatlas search --topic t12 --limit 500 --format bibtex > topic.bib
    conceptatlas search --like N19-1423
    """
    text, is_filtered = " ".join(query), any(each is not None for each in filters.values())
    if bool(query) == (like is not None) and (query or not is_filtered):
        raise click.UsageError("Give either a query or --like ID, or only filters.")
    if counts and (like is not None or output_format in _BIBLIOGRAPHIES):
        raise click.UsageError("--counts goes with a query or filters, as text or JSON.")
    with conceptatlas.Atlas.open(atlas_path) as atlas:
        if counts:
            _print_counts(atlas.search_summary(text, **filters), output_format)
            return
        hits = atlas.search(text, limit, **filters) if like is None else atlas.similar(like, limit, **filters)
        if not hits:
            click.echo("No paper matches.", err=True)
        if query:
            _print_reading(atlas.search_summary(text, **filters))
        if output_format in _BIBLIOGRAPHIES:
            click.echo(atlas.bibliography([hit.id for hit in hits], output_format).encode(), nl=False)
        else:
            _print_hits(hits, output_format)


def _print_reading(summary: SearchSummary) -> None:
    people = [f"{each.name}, {each.documents:,} in the atlas: --author {each.id}" for each in summary.people]
    answers = [f"The hits' links name: {_listed(summary.answers)}"] if summary.answers else []
    for line in (*summary.notes, *people, *answers):
        click.echo(plain(line), err=True)


def _print_counts(summary: SearchSummary, output_format: str) -> None:
    if output_format == "json":
        print_json(summary)
        return
    _print_reading(summary)
    rows = [(kind, _listed(own)) for kind, own in summary.counts.items()]
    print_table(["Kind", f"Papers among the best {summary.counted:,}"], rows)


def _listed(counts: Sequence[Count]) -> str:
    return ", ".join(f"{each.name} ({each.documents:,})" for each in counts)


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
    if hit.snippet or hit.reason:
        lines.append(f"“{hit.snippet}”" if hit.snippet else hit.reason)
    if hit.concepts:
        lines.append(f"concepts: {', '.join(hit.concepts)}")
    if hit.links:
        links = (
            f"{link.source} -{f'[{link.phrase}]' if link.phrase else ''}- {link.target}"
            for link in hit.links[:_LINKS_SHOWN]
        )
        lines.append(f"links: {'; '.join(links)}")
    return lines
