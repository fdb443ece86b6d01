"""How well and how fast files are read, beside other libraries.

    python -m benchmarks.quality.readers DATA_FOLDER [--records 50000] [--only exports|pdf|speed|limits|anthology]

DATA_FOLDER holds `exports/`, `exports-2/` and `pdf/`, each with its manifest.json, and `acl/`.
Times are CPU seconds.
"""

import argparse
import csv
import gzip
import json
import re
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from conceptatlas.errors import InputError
from conceptatlas.read import limits
from conceptatlas.read.identity.citations import resolve_references
from conceptatlas.read.identity.merging import take_in
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import documents_to_table

Result = TypeVar("Result")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def check_exports(data: Path) -> None:
    manifests = sorted(data.glob("exports*/manifest.json"))
    for folder, expected in [
        (path.parent, each) for path in manifests for each in json.loads(path.read_bytes())
    ]:
        intake = read_sources([folder / expected["file"]])
        right = intake.read == expected["records"] - expected.get("without_title", 0)
        right = right and intake.documents[0].title == expected["first_title"]
        citations = resolve_references(documents_to_table(intake.documents)).num_rows
        print(
            f"{'right' if right else 'WRONG'}  {expected['file']}: {intake.read} read, {intake.merged} merged, "
            f"{intake.skipped} skipped, {citations} citations"
        )


def check_pdfs(data: Path) -> None:
    manifest = json.loads((data / "pdf/manifest.json").read_bytes())
    titles = abstracts = first_authors = pages = 0
    seconds = 0.0
    for expected in manifest:
        intake, taken = timed(partial(read_sources, [data / "pdf" / expected["file"]]))
        paper = intake.documents[0]
        titles += paper.title.casefold() == expected["title"].casefold()
        abstracts += paper.abstract.startswith(expected["abstract_first_12_words"])
        first_authors += list(paper.authors[:1]) == expected["authors"][:1]
        pages, seconds = pages + expected["pages"], seconds + taken
    print(
        f"Of {len(manifest)} PDFs: {titles} titles, {abstracts} abstracts and {first_authors} first authors right, "
        f"{pages / seconds:.0f} pages a second"
    )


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


def measure_speed(data: Path, folder: Path, records: int) -> None:
    import pandas
    from bibtexparser.entrypoint import parse_file

    cases: list[tuple[Path, Callable[[Path, Path, int], None], str, Callable[[str], object]]] = [
        (folder / "library.bib", write_bibtex, "bibtexparser (TeX left as it is)", parse_file),
        (folder / "scopus.csv", write_csv, "pandas (cells only)", pandas.read_csv),
    ]
    for path, write, peer_name, peer in cases:
        write(data, path, records)
        intake, seconds = timed(partial(read_sources, [path]))
        count = len(intake.documents)
        del intake
        _, peer_seconds = timed(partial(peer, str(path)))
        size = path.stat().st_size / limits.MEGABYTE
        print(
            f"{path.name}: {count:,} documents, {size:.0f} MB, {seconds:.1f} s; {peer_name} {peer_seconds:.1f} s"
        )


def measure_refusals(folder: Path) -> None:
    with (folder / "huge.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    (folder / "bomb.jsonl.gz").write_bytes(gzip.compress(b" " * (16 * limits.MEGABYTE)) * 200)
    with zipfile.ZipFile(folder / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("papers.txt", b" " * (100 * limits.MEGABYTE))
    long = "word " * limits.RECORD_CHARACTERS
    (folder / "long.jsonl").write_text(json.dumps({"text": long}))
    (folder / "long.bib").write_text(f"@misc{{key, title = {{{long}}}}}")
    (folder / "long.csv").write_text(f'Title,Year\n"{long}",2020')
    (folder / "long.ris").write_text("TY  - JOUR\n" + "AU  - Lee, Ann\n" * (limits.RECORD_CHARACTERS // 5))
    for path in sorted(folder.iterdir()):
        start = time.process_time()
        try:
            read_sources([path])
            print(f"{path.name}: NOT REFUSED")
        except InputError as error:
            print(f"{time.process_time() - start:.2f} s  {str(error).removeprefix(f'{folder}/')}")


def measure_anthology(data: Path) -> None:
    intake, seconds = timed(lambda: read_sources([data / "acl"]))
    print(f"Anthology: {len(intake.documents):,} papers, {intake.skipped} skipped, {seconds:.1f} s")
    new = read_sources([data / "exports/scopus-woodpeckers.ris"])
    _, seconds = timed(lambda: take_in(intake.documents, new))
    print(f"Merging {len(new.documents)} more into them: {seconds:.2f} s")
    pdfs = read_sources(sorted((data / "pdf").glob("*.pdf")))
    table = documents_to_table(take_in(intake.documents, pdfs))
    citations, seconds = timed(lambda: resolve_references(table))
    listed = sum(len(paper.references) for paper in pdfs.documents)
    print(
        f"With the PDFs: {table.num_rows:,} papers; {citations.num_rows} of {listed} references name one of them, "
        f"{seconds:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--records", type=int, default=50_000)
    parser.add_argument("--only", action="append", choices=["exports", "pdf", "speed", "limits", "anthology"])
    options = parser.parse_args()
    parts: dict[str, Callable[[Path], None]] = {
        "exports": lambda _: check_exports(options.data),
        "pdf": lambda _: check_pdfs(options.data),
        "speed": lambda folder: measure_speed(options.data, folder, options.records),
        "limits": measure_refusals,
        "anthology": lambda _: measure_anthology(options.data),
    }
    for name in options.only or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
