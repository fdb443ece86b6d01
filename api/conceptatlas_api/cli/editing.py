"""`edit`: corrections that survive every rebuild."""

from pathlib import Path
from typing import Any

import click

from conceptatlas.store.edits.file import ACTIONS, read_edits
from conceptatlas_api.cli import options
from conceptatlas_api.cli.building import writer_for, writer_options
from conceptatlas_api.cli.output import plain, print_json, print_table

_HELP = {
    "require": "Say that PREREQUISITE must be learned before CONCEPT.",
    "forbid": "Say that CONCEPT does not depend on PREREQUISITE.",
    "rename": "Give a concept another name. The old one still finds it.",
    "merge": "Make CONCEPT another name for INTO.",
    "hide": "Take a concept out of the maps, the topics and the graph.",
    "name-topic": "Name a topic, which is given by its id or its present name.",
    "pin": "Put a paper on CONCEPT's reading list.",
    "ban": "Keep a paper off CONCEPT's reading list.",
}


@click.group()
def edit_command() -> None:
    """Correct a dependency, a concept, a topic or a reading list, for good.

    Edits are kept in the atlas's edits.txt, and survive every rebuild.

    \b
    conceptatlas edit require BERT "masked language model" "It is BERT's training task."
    conceptatlas edit merge "word vector" "word embedding"
    conceptatlas edit pin BERT N19-1423
    """


def _action_command(action: str) -> click.Command:
    usage = " ".join(ACTIONS[action]).replace("PHRASES", "TOPIC")

    @click.command(action, help=_HELP[action])
    @click.argument("arguments", nargs=-1, required=True, metavar=usage)
    @writer_options
    def command(arguments: tuple[str, ...], **place: Any) -> None:
        with writer_for(**place) as writer:
            number = writer.add_edit(action, arguments)
        click.echo(f"Edit {number} is saved and in force.")

    return command


for _action in ACTIONS:
    edit_command.add_command(_action_command(_action))


@edit_command.command("list")
@options.atlas_option
@options.format_option()
def list_edits(atlas_path: Path, output_format: str) -> None:
    """Show the edits, numbered."""
    from conceptatlas.store.folder import AtlasFolder

    folder = AtlasFolder(atlas_path)
    folder.manifest()
    numbered = [(edit.number, edit) for edit in read_edits(folder.path).edits]
    if output_format == "json":
        print_json(
            [
                {"number": number, "action": each.action, "arguments": each.arguments}
                for number, each in numbered
            ]
        )
    elif numbered:
        print_table(["#", "Edit"], [(number, str(edit)) for number, edit in numbered])
    else:
        click.echo("The atlas has no edits.")


@edit_command.command()
@click.argument("number", type=int)
@writer_options
def undo(number: int, **place: Any) -> None:
    """Take back the edit that has this number in `edit list`. The others keep theirs."""
    with writer_for(**place) as writer:
        edit = writer.undo(number)
    click.echo(f"Edit {number} is undone: {plain(edit)}")


@edit_command.command()
@writer_options
def apply(**place: Any) -> None:
    """Put edits.txt in force, after changing it by hand, and refresh the figures over the whole corpus."""
    with writer_for(**place) as writer:
        writer.apply_edits()
    click.echo("The edits are in force, and the figures over the whole corpus are up to date.")
