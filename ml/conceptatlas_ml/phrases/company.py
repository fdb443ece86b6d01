"""The company that phrases keep: which papers use them, and beside which others they are listed."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from conceptatlas_ml.phrases.background import Values
from conceptatlas_ml.phrases.stream import Matches, WordStream
from conceptatlas_ml.phrases.tags import Tag
from conceptatlas_ml.phrases.tokens import Indices


@dataclass(frozen=True)
class Company:
    # Papers by phrases, with a 1 where the paper uses the phrase; and each paper's year, or NaN.
    papers: csr_array
    years: Values
    # Phrases by phrases: how often the first stands before the second in a list, as in "X and Y" or "X to Y".
    listed: csr_array

    @classmethod
    def of(cls, used: pa.ChunkedArray, years: Values, listed: pa.Table, phrases: int) -> "Company":
        """From each paper's phrases, in order, and the `first` and `second` of each pair in a list."""
        lists = used.combine_chunks()
        parts = (np.ones(len(lists.values), np.bool_), np.array(lists.values), np.array(lists.offsets))
        pairs = _counts(listed["first"].to_numpy(), listed["second"].to_numpy(), (phrases, phrases))
        return cls(csr_array(parts, (len(lists), phrases)), years, pairs)

    def among(self, rows: Indices) -> "Company":
        return Company(self.papers[:, rows], self.years, self.listed[rows][:, rows])

    def documents_of_groups(self, groups: Indices) -> Indices:
        """How many papers use any phrase of each group. `groups` has a number for each phrase."""
        members = _counts(np.arange(len(groups)), groups, (len(groups), len(groups))).astype(np.bool_)
        return np.bincount((self.papers @ members).indices, minlength=len(groups))

    def together(self, rows: Indices, others: Indices) -> csr_array:
        """How many papers use each of some phrases with each of others."""
        return csr_array(self.papers[:, rows].T.astype(np.int32) @ self.papers[:, others].astype(np.int32))


def listed_pairs(stream: WordStream, whole: Matches) -> tuple[Indices, Indices]:
    """The terms of each two whole phrases that stand side by side in a list."""
    opening = np.full(len(stream.words) + 3, -1)
    # Shorter matches come first, so of two that open at one word the longer stays.
    opening[whole.firsts] = whole.terms
    joins = stream.where([word in (",", "to", "than", "vs", "versus") for word in stream.vocabulary])
    joins = np.append(joins | (stream.tags == Tag.CONJUNCTION), [False] * 3)
    is_article = np.append(stream.tags == Tag.DETERMINER, [False] * 3)
    after = whole.ends + 1
    others = opening[after + (joins | is_article)[after]]
    is_pair = joins[whole.ends] & (others >= 0)
    return whole.terms[is_pair], others[is_pair]


def _counts(rows: NDArray[np.int64], columns: NDArray[np.int64], shape: tuple[int, int]) -> csr_array:
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return coo_array((np.ones(len(rows), np.int32), places), shape).tocsr()
