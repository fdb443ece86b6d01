"""Writes docs/results.md from the tables in benchmarks/results: `python -m benchmarks.page`."""

import re
from collections import Counter
from pathlib import Path

from benchmarks.record import RESULTS, Result

PAGE = Path(__file__).parents[1] / "docs" / "results.md"
OPENING = """\
# Results

`python -m benchmarks.page` writes this page from `benchmarks/results`, where a benchmark stores its table when it is
run with `RECORD=1`. Settings are the defaults, and peers are measured in the same run. Brackets hold 95% bootstrap
intervals. Under each table are its command, the commit measured, and whether its data was seen in tuning.

`RICH` is an atlas of the ACL Anthology with citations and two books, and `PLAIN` of the Anthology alone. Times are
from {machine}, unless another machine is named."""
# A table stands under the package of its benchmark.
SECTIONS = {"quality": "Quality", "speed": "Speed and memory", "robustness": "Robustness"}
# Tables whose names start so come first, in this order.
FIRST = (
    "reading_",
    "prerequisite",
    "topic_dep",
    "retrieval",
    "everyday",
    "keyphrases",
    "map_",
    "build",
    "peers",
)
PICTURES = {
    "map_classification": "![Accuracy by the share of the labels used](images/label-efficiency.png)\n"
    "![The sizes of var's maps](images/flexible-sizes.png)"
}


def page() -> str:
    results = {path.stem: Result.read(path) for path in sorted(RESULTS.glob("*.json"), key=_place)}
    sections: dict[str, dict[str, Result]] = {package: {} for package in SECTIONS}
    for name, result in results.items():
        sections[re.findall(r"benchmarks\W(\w+)", result.command)[0]][name] = result
    [(usual, _)] = Counter(each.machine for each in (sections["speed"] or results).values()).most_common(1)
    parts = [OPENING.format(machine=usual)]
    for package, own in sections.items():
        parts += [f"## {SECTIONS[package]}"] * bool(own)
        for name, result in own.items():
            parts += [f"### {result.title}", result.method, result.table(), PICTURES.get(name, "")]
            parts.append(_source(result, names_machine=package == "speed" and result.machine != usual))
    return "\n\n".join(filter(None, parts)) + "\n"


def _place(path: Path) -> tuple[int, str]:
    return next((n for n, start in enumerate(FIRST) if path.stem.startswith(start)), len(FIRST)), path.stem


def _source(result: Result, names_machine: bool) -> str:
    machine = f", on {result.machine}" if names_machine else ""
    seen = f" Seen in tuning: {result.seen_in_tuning}." if result.seen_in_tuning else ""
    return f"`{result.command}` at {result.commit}{machine}.{seen}"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
