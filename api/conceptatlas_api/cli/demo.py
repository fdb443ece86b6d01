"""`demo`: an atlas of the example corpus, and a first reading list."""

import shlex
from pathlib import Path
from typing import Any

import click

from conceptatlas import Atlas
from conceptatlas_api.cli import options
from conceptatlas_api.cli.building import service_options, writer_for
from conceptatlas_api.cli.output import plain
from conceptatlas_api.cli.reading import print_reading_list

SUBJECT = "neural machine translation"
SIZE = 12


@click.command()
@service_options
@options.format_option()
def demo_command(output_format: str, **place: Any) -> None:
    """Build an atlas of 200 well-known NLP papers and 40 textbook sections, and print a reading list.

    It needs no network. Their summaries are model-written.
    """
    from conceptatlas.example import EXAMPLES

    atlas_path: Path = place["atlas_path"]
    with writer_for(**place) as writer:
        writer.build(EXAMPLES, {"text_vectors": False}, is_demo=True)
    with Atlas.open(atlas_path, graph=place["graph"]) as atlas:
        print_reading_list(atlas.reading_list(SUBJECT, size=SIZE), output_format)
    flag = "" if atlas_path == Path("atlas") else f" --atlas {plain(shlex.quote(str(atlas_path)))}"
    ideas = ["reading-list BERT", 'prerequisites "conditional random field"', "map N19-1423", "serve"]
    click.echo("\nThe examples' summaries are model-written. Try next:", err=True)
    click.echo("\n".join(f"  conceptatlas {idea}{flag}" for idea in ideas), err=True)
