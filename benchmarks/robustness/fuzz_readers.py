"""Feed damaged files to each reader, and keep any that ends in a crash or a hang.

    python -m benchmarks.robustness.fuzz_readers DATA_FOLDER [--seconds 60] [--only bibtex]

DATA_FOLDER holds `exports/`, `pdf/` and `acl/xml/`, whose files are cut short and then mutated.
"""

import argparse
import gzip
import io
import json
import random
import signal
import sys
import tempfile
import time
import traceback
import zipfile
from collections.abc import Callable
from pathlib import Path

from benchmarks.record import record
from conceptatlas.errors import InputError
from conceptatlas.read.identity.citations import resolve_references
from conceptatlas.read.identity.merging import take_in
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import documents_to_table
from conceptatlas.store.text_files import decode

Seeds = list[tuple[str, bytes]]  # suffix, content
SECONDS = 60
HANG_CPU_SECONDS = 10
SEED_BYTES = 5000
TOKENS = [
    *(bytes([byte]) for byte in b"{}[]()<>\"'\\$#%@&,;:|=~^_-*. \t\n\r\x00\x1b\xff\xc3"),
    *b"\\ud800 null true 1e999 -1 NaN [] {} &#0; &#xD800; &amp; <i> </i> \\url{ \\frac{ \\' \\c 10.1234/ 2020".split(),
    *(
        b"@string{a=",
        b"@comment{",
        b"\n@misc{k,",
        b" # ",
        b" and ",
        b"\nER  - \n",
        b"\nTY  - JOUR\n",
        b"\nER\n",
    ),
    *(b"\nPT J\n", b"\nPMID- 1\n", b"\n---\n", b"\n# ", b"[[", b"['a', ", b"9" * 30, b"\xef\xbb\xbf"),
    *(character.encode() for character in "©ßİ²٣水\u2028\u0301😀"),
]
NOTE = b"""---
title: Counting newts
authors: [Ann Lee, Bo Chen]
year: 2020
---
# Counting *newts*

Abstract: Night counts find [more](https://example.org) newts.

| a | b |
|---|---|

## References

- Lee, A. (2019). [[Ponds|Duckweed]] in farm ponds.
"""
PAPERS = b"""{"id": "a", "title": "Newts", "abstract": "At night.", "year": 2020, "authors": ["Ann Lee"]}
{"_id": "b", "text": "Ponds freeze.", "references": ["a"], "keywords": ["ice"], "doi": "10.5555/b"}
"""


class HangError(BaseException):
    """Not an Exception, so that no reader can mistake it for a damaged file."""


def _openings(folder: Path, *patterns: str) -> Seeds:
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    return [(path.suffix, decode(path.read_bytes())[0][:SEED_BYTES].encode()) for path in paths]


def _json_seeds(data: Path) -> Seeds:
    seeds = [(".jsonl", PAPERS), *_openings(data / "exports", "zotero*.json")]
    for path in (data / "exports").glob("openalex*.json"):
        seeds += [
            (".json", json.dumps(work).encode()) for work in json.loads(path.read_bytes())["results"][:2]
        ]
    return seeds


def _container_seeds(data: Path) -> Seeds:
    from openpyxl import Workbook

    archive, sheet = io.BytesIO(), io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        packed.writestr("a/papers.jsonl", PAPERS)
        packed.writestr("note.md", NOTE)
    workbook = Workbook()
    workbook.worksheets[0].append(["Title", "Year"])
    workbook.worksheets[0].append(["=Newts", 2020])
    workbook.save(sheet)
    volumes = [gzip.decompress(path.read_bytes()) for path in sorted((data / "acl/xml").glob("202*.gz"))[:60]]
    seeds = [(".xml", volume) for volume in sorted(volumes, key=len)[:3]]
    seeds += [(".zip", archive.getvalue()), (".xlsx", sheet.getvalue()), (".gz", gzip.compress(PAPERS))]
    return [*seeds, (".md", NOTE), (".txt", NOTE.split(b"---\n")[2])]


def _pdf_seeds(data: Path) -> Seeds:
    """Unpacked pages, since a mutation in a packed stream only breaks the packing."""
    import pypdfium2

    from conceptatlas.read.pdf.lines import lines_in_order
    from conceptatlas.read.pdf.words import read_words

    seeds = []
    for path in sorted((data / "pdf").glob("*.pdf")):
        pdf = pypdfium2.PdfDocument(path)
        pages = [lines_in_order(read_words(pdf[index], 0)[0], 595)[0] for index in (0, len(pdf) - 1)]
        drawn = [
            "\n".join(
                f"BT /F {line.size} Tf {line.left:.0f} {842 - line.baseline:.0f} Td "
                f"({line.text.translate(dict.fromkeys(b'()' + bytes([92])))}) Tj ET"
                for line in lines
            )
            for lines in pages
        ]
        drawn[1] = "BT /F 12 Tf 70 820 Td (References) Tj ET\n" + drawn[1]
        seeds.append((".pdf", "\f".join(drawn).encode("cp1252", "ignore")))
    return seeds


def _as_pdf(drawing: bytes) -> bytes:
    streams = drawing.split(b"\f")[:20]
    kids = b" ".join(b"%d 0 R" % (3 + 2 * index) for index in range(len(streams)))
    font = (
        b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding/WinAnsiEncoding>>>>>>"
    )
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[%s]/Count %d>>" % (kids, len(streams))]
    for stream in streams:
        objects.append(
            b"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]%s/Contents %d 0 R>>" % (font, len(objects) + 2)
        )
        objects.append(b"<</Length %d>>stream\n%s\nendstream" % (len(stream), stream))
    body = b"".join(b"%d 0 obj%s\nendobj\n" % (number, item) for number, item in enumerate(objects, start=1))
    return b"%PDF-1.4\n" + body + b"trailer<</Root 1 0 R>>\n%%EOF"


TARGETS: dict[str, Callable[[Path], Seeds]] = {
    "bibtex": lambda data: _openings(data / "exports", "*.bib"),
    "tagged": lambda data: _openings(data / "exports", "*.ris", "endnote*", "pubmed*", "wos-plain*"),
    "tables": lambda data: [
        (".csv", b"citing,cited\na,b\n"),
        *_openings(data / "exports", "*.csv", "wos-tab*"),
    ],
    "json": _json_seeds,
    "pdf": _pdf_seeds,
    "others": _container_seeds,
}


def mutate(content: bytes, rng: random.Random) -> bytes:
    for _ in range(rng.choice((1, 1, 2, 4, 8, 20))):
        start = rng.randrange(len(content) + 1)
        end = start + rng.choice((0, 1, 2, 8, 40, 400))
        piece, roll = content[start:end], rng.random()
        if roll < 0.55:
            piece = b"".join(rng.choices(TOKENS, k=rng.randint(1, 3)))
        elif roll < 0.7:
            piece = b""
        elif roll < 0.8:
            piece = rng.randbytes(len(piece) % 9)
        elif roll < 0.99:
            other = rng.randrange(len(content) + 1)
            piece = content[other : other + rng.choice((5, 50, 500))]
        else:  # long repeats show up work that grows with the square of the input
            unit = rng.choice((piece, b"".join(rng.choices(TOKENS, k=rng.randint(1, 2))))) or b"a"
            piece = unit * (100_000 // len(unit))
        content = content[:start] + piece + content[end:]
    return content


def exercise(path: Path) -> None:
    try:
        intake = read_sources([path])
    except InputError as error:
        str(error).encode()
        return
    "".join(map(str, intake.problems)).encode()
    documents = take_in([], intake)
    assert len({document.id for document in documents}) == intake.read - intake.merged
    assert all(document.id for document in documents)
    resolve_references(documents_to_table(documents))


def _raise_hang(*_: object) -> None:
    raise HangError


def fuzz(name: str, seeds: Seeds, seconds: float, seed: int, folder: Path) -> tuple[int, int]:
    """How many inputs it tried, and how many kinds of failure it found."""
    rng = random.Random(f"{name} {seed}")
    signal.signal(signal.SIGVTALRM, _raise_hang)
    failures: set[str] = set()
    runs, started = 0, time.monotonic()
    while time.monotonic() - started < seconds:
        runs += 1
        suffix, content = rng.choice(seeds)
        content = mutate(content, rng)
        path = folder / f"input{suffix}"
        path.write_bytes(_as_pdf(content) if suffix == ".pdf" else content)
        signal.setitimer(signal.ITIMER_VIRTUAL, HANG_CPU_SECONDS)
        try:
            exercise(path)
        except (Exception, HangError) as error:
            frames = [
                frame
                for frame in traceback.extract_tb(error.__traceback__)
                if "conceptatlas" in frame.filename
            ]
            place = f"{Path(frames[-1].filename).name}:{frames[-1].name}" if frames else "its result"
            if (failure := f"{type(error).__name__} in {place}") not in failures:
                failures.add(failure)
                print(
                    f"{failure}: {str(error)[:100]!r} {path.rename(folder / f'{name}-{runs}{suffix}')}",
                    flush=True,
                )
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return runs, len(failures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seconds", type=float, default=SECONDS, help="for each reader")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", action="append", choices=list(TARGETS))
    options = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="fuzz-readers-"))
    counts = [
        fuzz(name, TARGETS[name](options.data), options.seconds, options.seed, folder)
        for name in options.only or TARGETS
    ]
    inputs, failures = map(sum, zip(*counts, strict=True))
    record(
        "fuzz_readers",
        title="Damaged files",
        method=f"Real files, mutated at random for {options.seconds:.0f} seconds for each of {len(counts)} readers.",
        columns={"Files": ",d", "Crashes and hangs": "d"},
        rows=[[inputs, failures]],
        trial=bool(options.only) or options.seconds < SECONDS,
    )
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
