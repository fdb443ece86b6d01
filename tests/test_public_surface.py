"""What is public is a promise. After a change that is meant, run `python -m tests.test_public_surface`."""

import dataclasses
import importlib
import inspect
import re
from pathlib import Path

import click

import conceptatlas
from conceptatlas_api.cli.main import cli
from conceptatlas_api.http.app import OPERATIONS
from conceptatlas_graphdb.schema import EDGE_TYPES, NODE_TYPES

LISTING = Path(__file__).with_name("public_surface.txt")


def call(name, function):
    """Its parameters, with no types, and with no default's value."""
    signature = inspect.signature(function)
    bare = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else ...)
        for each in signature.parameters.values()
        if each.name != "self"
    ]
    return name + str(inspect.Signature(bare)).replace("=Ellipsis", "=")


def python_names(module_name):
    module = importlib.import_module(module_name)
    for name in module.__all__:
        thing, path = getattr(module, name), f"{module_name}.{name}"
        if inspect.isfunction(thing):
            yield call(path, thing)
        elif thing is conceptatlas.Atlas:
            for member in (each for each in dir(thing) if not each.startswith("_")):
                value = getattr(thing, member)
                yield call(f"{path}.{member}", value) if callable(value) else f"{path}.{member}"
        elif dataclasses.is_dataclass(thing):
            yield from (f"{path}.{field.name}" for field in dataclasses.fields(thing) if field.name[0] != "_")
        else:
            yield path


def commands(command, words):
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from commands(command.get_command(None, name), f"{words} {name}")
    else:
        flags = [flag for each in command.params for flag in (*each.opts, *each.secondary_opts)]
        yield " ".join([words, *sorted(flag for flag in flags if flag.startswith("-"))])


def surface():
    def names(kind):
        return ", ".join(field.name for field in kind.properties)

    lines = [
        *python_names("conceptatlas"),
        *python_names("conceptatlas.py2neo"),
        *commands(cli, "conceptatlas"),
    ]
    lines += [f"{each.method} " + re.sub(r"<\w+:(\w+)>", r"{\1}", each.rule) for each in OPERATIONS]
    lines += [f"(:{node.label} {{{names(node)}}})" for node in NODE_TYPES]
    lines += [f"(:{a})-[:{edge.name} {{{names(edge)}}}]->(:{b})" for edge in EDGE_TYPES for a, b in edge.ends]
    return sorted(lines)


def test_the_public_names_are_those_that_are_listed():
    assert surface() == LISTING.read_text(encoding="utf-8").splitlines()


if __name__ == "__main__":
    LISTING.write_text("".join(f"{line}\n" for line in surface()), encoding="utf-8")
