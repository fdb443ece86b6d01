"""Reading a manual's examples, and the files that they name."""

import re
import shlex
import subprocess
from pathlib import Path

import openpyxl

from tests.corpora import invented_papers, write_papers
from tests.platform.read import samples


def pages_in(root):
    return [root / "README.md", *sorted(root.glob("docs/**/*.md"))]


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [text for own, text in found if own == language]


def lines_of(page, program):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [line for line in lines if line.startswith(f"{program} ")]


def arguments_of(line):
    """Those of a command, up to a pipe or a redirection."""
    return shlex.split(re.split(r" [>|] ", line)[0], comments=True)[1:]


def parse(arguments):
    """Raises unless the command and its flags exist."""
    import click

    from conceptatlas_api.cli.main import cli

    command, rest = cli, list(arguments)
    while isinstance(command, click.Group):
        command = command.get_command(None, rest.pop(0))
    assert command is not None
    command.make_parser(click.Context(command)).parse_args(rest)


def request(line, server):
    """Sends a `curl` line's request to this server. It gives the fault, if there is one."""
    words = shlex.split(line.replace("localhost:8000", server.address).replace("$TOKEN", server.token))
    assert any(word.startswith(server.address) for word in words), line
    done = subprocess.run(
        [*words, "--fail-with-body", "-sS", "--noproxy", "*"], capture_output=True, text=True
    )
    return (done.stdout or done.stderr) if done.returncode else ""


def write_readers_files():
    """Into the working folder."""
    Path("pdfs").mkdir()
    for name in ("paper.pdf", "pdfs/paper.pdf"):
        Path(name).write_bytes(
            samples.pdf([(72, 72, 18, "Parsing pond logs"), (72, 120, 10, samples.ABSTRACTS[0])])
        )
    for name, text in {
        "library.bib": samples.BIBTEX,
        "My Library.bib": samples.BIBTEX,
        "scopus.csv": samples.CSV,
        "qrels.tsv": "query-id\tcorpus-id\tscore\nq1\tN19-1423\t1\n",
    }.items():
        Path(name).write_text(text, encoding="utf-8")
    write_papers(Path("queries.jsonl"), [{"_id": "q1", "text": "bidirectional transformers"}])
    workbook = openpyxl.Workbook()
    for row in [("Überschrift", "Wann"), *((paper["title"], paper["year"]) for paper in invented_papers(1))]:
        workbook.active.append(row)
    workbook.save("table.xlsx")
