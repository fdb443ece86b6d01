"""The papers that a whole query names: by id, DOI, address or title, or by the idea that they introduced."""

import re

import numpy as np
import pyarrow.compute as pc

from conceptatlas.ask import facts, indexes
from conceptatlas.store.parquet import as_numpy
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.query import Weighted

_ADDRESS = re.compile(
    r"(?i)<?(?:https?://|www\.|[a-z.]+\.org/|(?:doi:? ?)?10\.\d{4,9}/|arxiv: ?|pmid:? ?(?=\d))\S+"
)


def is_address(query: str) -> bool:
    return bool(_ADDRESS.fullmatch(query))


class NamedPapers:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._corpus = snapshot, snapshot.corpus
        self._words = snapshot.load(indexes.words)

    def __call__(self, query: str) -> Weighted:
        named = self._introducers(query) | dict.fromkeys(self._words.titled(query).tolist(), 1.0)
        if is_address(query):
            named |= dict.fromkeys(self._at_address(query.strip("<>")), 1.0)
        # A bare number is more often a year or a size than an id.
        if not query.isdigit() and (row := self._corpus.row_of("documents", query)) is not None:
            named[row] = 1.0
        return Weighted(np.array(list(named), np.int64), np.array(list(named.values()), np.float32))

    def _at_address(self, address: str) -> list[int]:
        from conceptatlas.read.fields import parse_doi
        from conceptatlas.read.identity.reference_strings import ids_in

        bare = re.sub(r"^https?://(www\.)?|(\.pdf|/)?(#.*)?$", "", address)
        names = [name for name in (bare, parse_doi(address), *ids_in(address)) if name]
        # An arXiv number comes as its DOI, and may be stored as an id or in an address.
        names += [name.removeprefix("10.48550/arxiv.") for name in names]
        pattern = f"(?:^|/|arxiv[:.])(?:{'|'.join(map(re.escape, names))})(?:v\\d+)?(?:/|\\.pdf)?$"
        columns = (self._corpus.column("documents", name) for name in ("id", "doi", "url"))
        held = [as_numpy(pc.match_substring_regex(each, pattern, ignore_case=True)) for each in columns]
        return list(np.flatnonzero(np.any(held, axis=0)).tolist())

    def _introducers(self, query: str) -> dict[int, float]:
        if (concept := self._snapshot.names.find_concept(query)) is None:
            return {}
        [identifier] = facts.ids_of(self._snapshot, "concepts", [concept])
        found = [each for each in self._snapshot.rows("concept_texts", id=identifier) if not each["teaches"]]
        rows = facts.rows_of(self._snapshot, "documents", [each["id"] for each in found]).tolist()
        return {row: each["weight"] for row, each in zip(rows, found, strict=True) if row >= 0}
