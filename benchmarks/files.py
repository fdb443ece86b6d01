"""The data folder's files, and atlases made for one measurement."""

import gzip
import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from conceptatlas import Atlas

LABELS = Path(__file__).parent / "labels"


def json_lines(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        return [json.loads(line) for line in file]


@contextmanager
def scratch_atlas(papers: Iterable[Mapping[str, Any]]) -> Iterator[Atlas]:
    """For measuring what does not rest on text vectors, which it leaves out."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "papers.jsonl")
        source.write_text("".join(json.dumps(paper) + "\n" for paper in papers), encoding="utf-8")
        with Atlas.build(Path(folder, "atlas"), source, text_vectors=False, workers=1) as atlas:
            yield atlas
