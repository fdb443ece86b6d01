"""The company that phrases keep: which papers use them, and beside which others they are listed."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array, vstack

from conceptatlas_ml.phrases.background import Values
from conceptatlas_ml.phrases.stream import Matches, WordStream
from conceptatlas_ml.phrases.tags import Tag
from conceptatlas_ml.phrases.tokens import Indices, Mask


@dataclass(frozen=True)
class Company:
    # Papers by phrases, with a 1 where the paper uses the phrase; and each paper's year, or NaN.
    papers: csr_array
    years: Values
    # Phrases by phrases: how often the first stands before the second in a list, as in "X and Y" or "X to Y".
    listed: csr_array

    @classmethod
    def of(cls, stream: WordStream, matches: Matches, is_alone: Mask, phrases: int) -> "Company":
        whole = matches.only(is_alone)
        opening = np.full(len(stream.words) + 3, -1)
        # Shorter matches come first, so of two that open at one word the longer stays.
        opening[whole.firsts] = whole.terms
        joins = (stream.tags == Tag.CONJUNCTION) | stream.where(
            [word in (",", "to", "than", "vs", "versus") for word in stream.vocabulary]
        )
        joins, is_article = (
            np.append(joins, [False] * 3),
            np.append(stream.tags == Tag.DETERMINER, [False] * 3),
        )
        after = whole.ends + 1
        others = opening[after + (joins | is_article)[after]]
        is_pair = joins[whole.ends] & (others >= 0)
        papers = _counts(stream.rows[matches.firsts], matches.terms, (stream.texts, phrases))
        return cls(
            papers.astype(np.bool_),
            stream.years,
            _counts(whole.terms[is_pair], others[is_pair], (phrases, phrases)),
        )

    @classmethod
    def joined(cls, parts: list["Company"], phrases: int) -> "Company":
        return cls(
            csr_array(vstack([csr_array((0, phrases), dtype=np.bool_), *(part.papers for part in parts)])),
            np.concatenate([[], *(part.years for part in parts)]),
            sum((part.listed for part in parts), csr_array((phrases, phrases), dtype=np.int32)),
        )

    def among(self, rows: Indices) -> "Company":
        return Company(self.papers[:, rows], self.years, self.listed[rows][:, rows])

    def documents_of_groups(self, groups: Indices) -> Indices:
        """How many papers use any phrase of each group. `groups` has a number for each phrase."""
        members = _counts(np.arange(len(groups)), groups, (len(groups), len(groups))).astype(np.bool_)
        return np.bincount((self.papers @ members).indices, minlength=len(groups))

    def together(self, rows: Indices, others: Indices) -> csr_array:
        """How many papers use each of some phrases with each of others."""
        return csr_array(self.papers[:, rows].T.astype(np.int32) @ self.papers[:, others].astype(np.int32))


def _counts(rows: NDArray[np.int64], columns: NDArray[np.int64], shape: tuple[int, int]) -> csr_array:
    places = (rows.astype(np.int32), columns.astype(np.int32))
    return coo_array((np.ones(len(rows), np.int32), places), shape).tocsr()
