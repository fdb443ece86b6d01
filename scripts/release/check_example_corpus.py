"""Check the example corpus's Anthology papers against the Anthology's own data.

    python -m scripts.release.check_example_corpus ANTHOLOGY_DATA_FOLDER

The folder is `data` in a clone of the Anthology's repository. Exits with 1 if a fact differs, and with 2
if the input cannot be read.
"""

import argparse
import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from typing import Any

from conceptatlas.errors import InputError
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import Document

CORPUS = files("conceptatlas") / "example" / "papers.jsonl"


def anthology_papers() -> list[dict[str, Any]]:
    """The records as written: the product's reader would tidy away the very slips that we look for."""
    papers = [json.loads(line) for line in CORPUS.read_text(encoding="utf-8").splitlines()]
    return [paper for paper in papers if paper.get("url", "").startswith("https://aclanthology.org/")]


def differences(paper: Mapping[str, Any], original: Document | None) -> Iterator[str]:
    if original is None:
        yield f"{paper['id']}: the Anthology has no paper with this id"
        return
    facts = {"title": original.title, "authors": list(original.authors), "year": original.year}
    # The Anthology adds DOIs to old papers, so only a DOI that the corpus states can be wrong.
    if "doi" in paper:
        facts["doi"] = original.doi
    for name, expected in facts.items():
        found = paper[name]
        same = found.lower() == original.doi.lower() if name == "doi" else found == expected
        if not same:
            yield f"{paper['id']}, {name}: the corpus has {found!r}, the Anthology {expected!r}"


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("anthology", type=Path, help="the Anthology's data folder")
    folder = parser.parse_args(arguments).anthology
    try:
        originals = {document.id: document for document in read_sources([folder]).documents}
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    papers = anthology_papers()
    faults = [fault for paper in papers for fault in differences(paper, originals.get(paper["id"]))]
    for fault in faults:
        print(fault)
    print(f"Anthology papers checked: {len(papers)}. Differences: {len(faults)}.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
