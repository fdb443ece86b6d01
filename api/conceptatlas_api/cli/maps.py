"""`map`."""

import sys
import textwrap
from dataclasses import replace
from pathlib import Path

import click
from click.core import ParameterSource

from conceptatlas import Atlas, map_texts
from conceptatlas.ask.maps.results import ConceptMap
from conceptatlas.errors import InputError
from conceptatlas_api.cli import options
from conceptatlas_api.cli.output import console, plain, print_json

_LONGEST_SENTENCE = 300


@click.command()
@click.argument("document_id", required=False)
@click.option(
    "--file", type=click.Path(path_type=Path), help="Map a file that is not in the atlas, or with no atlas."
)
@options.atlas_option
@options.graph_option
@options.format_option("svg", "png", "dot", "mermaid")
def map_command(
    document_id: str | None, file: Path | None, atlas_path: Path, graph: str | None, output_format: str
) -> None:
    """Show a paper's concept map.

    \b
    conceptatlas map N19-1423
    conceptatlas map --file paper.pdf --format svg > map.svg
    """
    if (document_id is None) == (file is None):
        raise click.UsageError("Give either a DOCUMENT_ID or --file FILE.")
    if output_format == "png" and sys.stdout.isatty():
        raise click.UsageError("A PNG cannot be shown in a terminal. Send it to a file: > map.png")
    if file is not None:
        maps = _maps_of_file(file, atlas_path, only_one=output_format not in ("text", "json"))
    else:
        with Atlas.open(atlas_path, graph=graph) as atlas:
            maps = [atlas.concept_map(document_id or "")]

    if output_format == "json":
        print_json(maps if len(maps) > 1 else maps[0])
    elif output_format == "text":
        click.echo("\n\n".join(map(_as_text, maps)))
    else:
        picture = getattr(maps[0], f"to_{output_format}")()
        click.echo(picture if isinstance(picture, bytes) else picture.encode(), nl=False)


def _maps_of_file(file: Path, atlas_path: Path, *, only_one: bool) -> list[ConceptMap]:
    from conceptatlas.ask.maps.translating import file_texts

    documents = file_texts(file)
    if only_one and len(documents) > 1:
        raise InputError(
            f"{file} holds {len(documents):,} documents, and a picture shows one. Use --format text or json."
        )
    texts = [(title, text) for _, title, text in documents]
    is_named = click.get_current_context().get_parameter_source("atlas_path") != ParameterSource.DEFAULT
    if is_named or (atlas_path / "manifest.json").exists():
        with Atlas.open(atlas_path) as atlas:
            maps = atlas.map_texts(texts)
    else:
        maps = map_texts(texts)
    return [replace(found, id=identifier) for found, (identifier, _, _) in zip(maps, documents, strict=True)]


def _as_text(concept_map: ConceptMap) -> str:
    lines = [plain(f"{concept_map.title} ({concept_map.id})" if concept_map.title else concept_map.id)]
    if not concept_map.concepts:
        return "\n".join([*lines, "", "The text names no concept."])
    if prediction := concept_map.prediction:
        lines.append(
            f"Predicted label: {plain(prediction.label)} ({prediction.confidence:.0%}), from the map below"
        )
    names = {concept.id: plain(concept.name) for concept in concept_map.concepts}
    lines += [
        "",
        "Concepts",
        *(
            f"  {concept.weight:.2f}  {names[concept.id]}  ({concept.kind})"
            for concept in concept_map.concepts
        ),
    ]
    if concept_map.links:
        lines += ["", "Links"]
    # Links are grouped under their sentence, in the order of the text.
    sentences = {link.sentence: link.sentence_text for link in concept_map.links}
    for number in sorted(sentences, key=lambda number: (number is None, number)):
        lines += _heading(number, sentences[number])
        for link in concept_map.links:
            if link.sentence == number:
                joint = f"--{plain(link.label)}-->" if link.label else "--"
                lines.append(f"    {link.weight:.2f}  {names[link.source]} {joint} {names[link.target]}")
    return "\n".join(lines)


def _heading(number: int | None, sentence: str) -> list[str]:
    if number is None:
        return ["  In no one sentence:"]
    if number == 0:
        return ["  In the title:"]
    shown = plain(sentence[:_LONGEST_SENTENCE]) + ("…" if len(sentence) > _LONGEST_SENTENCE else "")
    return textwrap.wrap(
        f"Sentence {number}: {shown}", min(console().width, 100), initial_indent="  ", subsequent_indent="  "
    )
