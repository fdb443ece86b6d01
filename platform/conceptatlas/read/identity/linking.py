"""Which rows of a large table may be one paper. Only those need to be compared in earnest."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from conceptatlas.read.identity.finder import COMPARISONS, Test, neighbourhood
from conceptatlas.read.identity.keys import Index, Kind, Rows, keys_in, of_kind, rows_of
from conceptatlas.read.spreading import Cores
from conceptatlas.store.documents import Document

_ROWS_A_CALL = 5_000


class Comparison(NamedTuple):
    """A kind of key that has no test links all that share it. A test must pass whatever a finder's would."""

    tests: Mapping[Kind, Test]
    papers_in: Callable[[pa.Table], Sequence[Document]]


def links(
    index: Index,
    take: Callable[[Rows], pa.Table],
    comparison: Comparison,
    cores: Cores,
    apart: Rows | None = None,
) -> Rows:
    """Pairs of rows. Two of those that are `apart` are never compared."""
    found = [np.zeros((0, 2), np.int64)]
    for kind in Kind:
        entries = _shared(of_kind(index, kind))
        if test := comparison.tests.get(kind):
            if apart is not None:
                keys = keys_in(entries)
                entries = entries[np.isin(keys, keys[np.isin(rows_of(entries), apart, invert=True)])]
            calls = ((take(rows_of(part)), part, comparison.papers_in, test) for part in _parts(entries))
            found += cores.map(_passing, calls)
        else:
            rows, follows = rows_of(entries), np.diff(keys_in(entries)) == 0
            found.append(np.column_stack([rows[:-1][follows], rows[1:][follows]]))
    return np.concatenate(found)


def _shared(index: Index) -> Index:
    follows = np.diff(keys_in(index)) == 0
    return index[np.append(follows, False) | np.append(False, follows)] if len(index) else index


def _parts(index: Index) -> Iterable[Index]:
    """No key is in two."""
    cuts = np.unique(index.searchsorted(keys_in(index[::_ROWS_A_CALL])))
    return np.split(index, cuts)[1:]


def _passing(
    table: pa.Table, index: Index, papers_in: Callable[[pa.Table], Sequence[Document]], test: Test
) -> Rows:
    papers = papers_in(table)
    starts = np.unique(keys_in(index), return_index=True)[1].tolist()
    pairs = [pair for span in pairwise([*starts, len(index)]) for pair in _pairs(papers, range(*span), test)]
    return rows_of(index)[np.array(pairs, np.int64).reshape(-1, 2)]


def _pairs(papers: Sequence[Document], bucket: Sequence[int], test: Test) -> Iterator[tuple[int, int]]:
    if len(bucket) > COMPARISONS:
        bucket = sorted(bucket, key=lambda place: (neighbourhood(papers[place]), papers[place].id))
    for end, place in enumerate(bucket):
        paper = papers[place]
        for other in bucket[max(end - COMPARISONS, 0) : end]:
            if test(papers[other], paper):
                yield other, place
