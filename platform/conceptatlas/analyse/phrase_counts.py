"""A shard's mentions as a matrix, for fitting topics and for inferring mixtures."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from conceptatlas.store.artifact import Artifact
from conceptatlas_ml.topics.bags import outermost

MENTION_COLUMNS = ("row", "concept", "sentence", "start", "end", "termhood")


def is_lesson(documents: Artifact) -> NDArray[np.bool_]:
    return np.asarray(pc.equal(documents.table("documents", ["role"])["role"], "lesson"))


def phrase_counts(mentions: pa.Table, phrases: pa.Array, documents: int) -> csr_array:
    """Documents by phrases. A mention in the title counts twice."""
    column = pc.fill_null(pc.index_in(mentions["concept"], value_set=phrases), -1).to_numpy()
    known = np.flatnonzero(column >= 0)
    known = known[outermost(*(mentions[name].to_numpy()[known] for name in ("row", "start", "end")))]
    weights = 1.0 + (mentions["sentence"].to_numpy()[known] == 0)
    places = (mentions["row"].to_numpy()[known], column[known])
    return coo_array((weights, places), shape=(documents, len(phrases))).tocsr()
