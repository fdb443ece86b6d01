"""A shard's term counts, as they are stored."""

import numpy as np
import pyarrow as pa

from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas_ml.retrieval.bm25 import TermCounts


def counts_as_outputs(counts: TermCounts) -> Outputs:
    # A term's number follows the one before it closely, and so the steps take less room.
    steps = np.diff(counts.term, prepend=0).astype(np.int32)
    cells = {"row": counts.document, "step": steps, "in_title": counts.in_title, "in_body": counts.in_body}
    lengths = {"title": counts.title_lengths, "body": counts.body_lengths}
    return {"keys.npy": counts.keys, "cells.parquet": pa.table(cells), "lengths.parquet": pa.table(lengths)}


def read_counts(words: Artifact) -> TermCounts:
    document, steps, in_title, in_body = (np.asarray(each) for each in words.table("cells").columns)
    title, body = (np.asarray(each) for each in words.table("lengths").columns)
    return TermCounts(words.array("keys"), title, body, document, np.cumsum(steps), in_title, in_body)
