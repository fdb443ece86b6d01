"""Each document's concept map as one JSON object."""

import json
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from conceptatlas.show.exports.selection import rows_of
from conceptatlas.store.controls import json_safe
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.snapshot import Snapshot

Record = dict[str, Any]

_DECIMALS = 6
_DESCRIBED = ("id", "title", "year", "authors", "venue", "url", "book", "position")


def write_maps(snapshot: Snapshot, path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(map(json_line, map_records(snapshot.corpus)))


def json_line(record: Record) -> bytes:
    return (json_safe(json.dumps(record, ensure_ascii=False)) + "\n").encode()


def map_records(corpus: Corpus) -> Iterator[Record]:
    """In the order of the documents' rows. A link's ends are concept ids."""
    ids, names, kinds = corpus.table("concepts", ["id", "name", "kind"]).to_pydict().values()
    documents = rows_of(corpus.table("documents", _DESCRIBED))
    nodes, links = _by_document(corpus, "map_concepts"), _by_document(corpus, "map_links")
    for document, own_nodes, own_links in zip(documents, nodes, links, strict=True):
        if not document["book"]:
            del document["book"], document["position"]
        document["concepts"] = [
            {
                "id": ids[node["concept"]],
                "name": names[node["concept"]],
                "weight": _rounded(node["weight"]),
                "kind": kinds[node["concept"]],
            }
            for node in sorted(own_nodes, key=lambda node: node["rank"])
        ]
        document["links"] = [
            link
            | {
                "source": ids[link["source"]],
                "target": ids[link["target"]],
                "weight": _rounded(link["weight"]),
            }
            for link in own_links
        ]
        yield document


def _rounded(weight: float) -> float:
    """Never to 0, which a search engine refuses as a feature's weight."""
    return max(round(weight, _DECIMALS), 0.1**_DECIMALS)


def _by_document(corpus: Corpus, name: str) -> Iterator[list[Record]]:
    table = corpus.table(name).sort_by("document")
    starts = np.searchsorted(table["document"].to_numpy(), np.arange(corpus.summary["documents"] + 1))
    rows = rows_of(table.drop_columns("document"))
    for start, end in pairwise(starts.tolist()):
        yield [next(rows) for _ in range(start, end)]
