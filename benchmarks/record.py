"""Printing a benchmark's table, and keeping it for the manual's page of results.

A table is stored only by a run that has `RECORD=1` in its environment, so trying a benchmark changes no figure.
"""

import json
import math
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from itertools import dropwhile
from pathlib import Path
from typing import Literal

from benchmarks.intervals import Interval
from benchmarks.processes import machine

RESULTS = Path(__file__).parent / "results"

Cell = str | float | Interval | None
# Whether the data had a part in choosing a model, a rule or a number. A timing has no such question: None.
Seen = Literal["no", "partly", "yes"] | None


@dataclass(frozen=True)
class Result:
    title: str
    method: str
    columns: Mapping[str, str]
    rows: Sequence[Sequence[Cell]]
    seen_in_tuning: Seen
    commit: str
    machine: str
    command: str

    @classmethod
    def read(cls, path: Path) -> "Result":
        def decoded(fields: dict[str, float]) -> object:
            return Interval(**fields) if set(fields) == {"value", "low", "high"} else fields

        return cls(**json.loads(path.read_text(encoding="utf-8"), object_hook=decoded))

    def write(self, path: Path) -> None:
        """With a row to a line, so that a new run's difference can be read."""
        fields = asdict(self)
        rows = [json.dumps(row, ensure_ascii=False, allow_nan=False) for row in fields.pop("rows")]
        head = json.dumps(fields, ensure_ascii=False, indent=2).removesuffix("\n}")
        path.write_text(f'{head},\n  "rows": [\n    ' + ",\n    ".join(rows) + "\n  ]\n}\n", encoding="utf-8")

    def table(self) -> str:
        """In Markdown."""
        specs = self.columns.values()
        body = [[_shown(cell, spec) for cell, spec in zip(row, specs, strict=True)] for row in self.rows]
        head, *rest = (f"| {' | '.join(row)} |" for row in [list(self.columns), *body])
        return "\n".join([head, f"|{'|'.join('---:' if spec else '---' for spec in specs)}|", *rest])


def record(
    name: str,
    *,
    title: str,
    method: str,
    columns: Mapping[str, str],
    rows: Iterable[Sequence[Cell]],
    seen_in_tuning: Seen = None,
    trial: bool = False,
) -> None:
    """Print a table and, with `RECORD=1`, store it as `results/NAME.json`.

    `method` says in a sentence or two what was measured, and on how much. `columns` gives each heading the format
    of its numbers, as in `{"Program": "", "Seconds": ".0f", "Recall": ".2f"}`; text is shown as it is. `trial`
    marks a run at a smaller size or with other settings than the defaults, which is never stored.
    """
    cells = [[_storable(cell) for cell in row] for row in rows]
    # Flags of the interpreter itself, such as -u, are no part of the method.
    command = portable_command(dropwhile(lambda each: each != "-m", sys.orig_argv))
    result = Result(title, method, columns, cells, seen_in_tuning, _commit(), machine(), command)
    print(f"\n{title}. {method}\n\n{result.table()}", flush=True)
    if os.environ.get("RECORD") != "1":
        return
    if trial:
        print(f"Not stored as {name}: this run is a trial.", file=sys.stderr)
        return
    RESULTS.mkdir(exist_ok=True)
    result.write(RESULTS / f"{name}.json")


def portable_command(arguments: Iterable[str]) -> str:
    """A path in a folder named `data` becomes DATA/..., any other its last name in capitals, a URL ADDRESS."""

    def portable(argument: str) -> str:
        if "/" not in argument:
            return argument
        flag, equals, path = argument.partition("=") if argument.startswith("--") else ("", "", argument)
        if "://" in path:
            return f"{flag}{equals}ADDRESS"
        parts = Path(path).parts or ("here",)
        inside = ("DATA", *parts[parts.index("data") + 1 :]) if "data" in parts else (parts[-1].upper(),)
        return flag + equals + "/".join(inside)

    return " ".join(["python", *map(portable, arguments)])


def _storable(cell: Cell) -> Cell:
    """As Python's own numbers, with nothing in the place of an undefined one."""
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, Interval):
        ends = [float(f"{end:.6g}") for end in (cell.value, cell.low, cell.high)]
        return None if any(map(math.isnan, ends)) else Interval(*ends)
    if math.isnan(cell):
        return None
    return int(cell) if float(cell).is_integer() else float(f"{cell:.6g}")


def _shown(cell: Cell, spec: str) -> str:
    if cell is None:
        return ""
    return cell.replace("|", "\\|") if isinstance(cell, str) else format(cell, spec)


def _commit() -> str:
    asked = ["git", "-C", str(RESULTS.parent), "rev-parse", "--short=7", "HEAD"]
    return subprocess.run(asked, capture_output=True, text=True).stdout.strip() or "unknown"
