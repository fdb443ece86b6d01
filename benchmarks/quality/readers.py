"""How well and how fast files are read, beside other libraries.

    python -m benchmarks.quality.readers DATA [--records 10000]

DATA holds `exports*/` and `pdf*/`, each with a manifest.json of what its files hold.
"""

import argparse
import csv
import json
import re
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from benchmarks.record import Cell, record
from conceptatlas.read.records import Intake
from conceptatlas.read.sources import read_sources

Result = TypeVar("Result")
RECORDS = 10_000


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def is_export_right(intake: Intake, expected: dict[str, Any]) -> bool:
    titled = expected["records"] - expected.get("without_title", 0)
    return (intake.read, intake.documents[0].title) == (titled, expected["first_title"])


def is_pdf_right(intake: Intake, expected: dict[str, Any]) -> bool:
    """By as much as the manifest gives."""
    paper = intake.documents[0]
    return (
        paper.title.casefold() == expected["title"].casefold()
        and paper.abstract.startswith(expected.get("abstract_first_12_words", ""))
        and ("authors" not in expected or list(paper.authors[:1]) == expected["authors"][:1])
    )


def check(data: Path, folders: str, is_right: Callable[[Intake, dict[str, Any]], bool]) -> list[Cell]:
    verdicts, started = [], time.process_time()
    for manifest in sorted(data.glob(f"{folders}/manifest.json")):
        for expected in json.loads(manifest.read_bytes()):
            verdicts.append(is_right(read_sources([manifest.parent / expected["file"]]), expected))
            if not verdicts[-1]:
                print(f"Wrong: {expected['file']}")
    return [f"{sum(verdicts)} of {len(verdicts)}", time.process_time() - started, None]


def write_bibtex(data: Path, path: Path, records: int) -> None:
    """Real entries over and over, each with its own key, title and DOI so that none merge."""
    entries = re.split(r"\n(?=@)", (data / "exports/zotero-deepfakes.bib").read_text("utf-8").strip())
    with path.open("w", encoding="utf-8") as file:
        for number in range(records):
            entry = entries[number % len(entries)].replace("{", f"{{{number}", 1)
            entry = entry.replace("\ttitle = {", f"\ttitle = {{{number} ")
            file.write(re.sub(r"(doi = \{[^}]*)", rf"\g<1>.{number}", entry) + "\n")


def write_csv(data: Path, path: Path, records: int) -> None:
    with (data / "exports/scopus-data-management.csv").open(encoding="utf-8-sig", newline="") as source:
        rows = list(csv.DictReader(source))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        for number in range(records):
            row = rows[number % len(rows)]
            writer.writerow(row | {name: f"{row[name]}{number}" for name in ("Title", "DOI", "EID")})


def beside_peer(path: Path, records: int, peer: Callable[[str], object]) -> list[Cell]:
    read, seconds = timed(lambda: len(read_sources([path]).documents))
    return [f"{read:,} of {records:,}", seconds, timed(partial(peer, str(path)))[1]]


def main() -> None:
    import pandas
    from bibtexparser.entrypoint import parse_file

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--records", type=int, default=RECORDS)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        write_bibtex(given.data, bibtex := Path(folder, "library.bib"), given.records)
        write_csv(given.data, table := Path(folder, "scopus.csv"), given.records)
        record(
            "readers",
            title="Reading files",
            method="Real files, checked by their count of records and first title; and large ones made from them. The "
            "peers are bibtexparser, which leaves TeX as it is, and pandas, which only splits cells.",
            columns={"Input": "", "Right": "s", "CPU seconds": ".1f", "Peer": ".1f"},
            rows=[
                ["Reference managers' exports", *check(given.data, "exports*", is_export_right)],
                ["Papers as PDF", *check(given.data, "pdf*", is_pdf_right)],
                ["BibTeX entries", *beside_peer(bibtex, given.records, parse_file)],
                ["Scopus rows", *beside_peer(table, given.records, pandas.read_csv)],
            ],
            seen_in_tuning="yes",
            trial=given.records != RECORDS,
        )


if __name__ == "__main__":
    main()
