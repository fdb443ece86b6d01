"""What several stages read of a shard."""

from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.store.artifact import Artifact
from conceptatlas.store.documents import running_text
from conceptatlas_ml.phrases.lexicon import USED_COLUMNS, Lexicon
from conceptatlas_ml.phrases.packing import unpacked

Rows = NDArray[np.int64]


def texts_of(documents: Artifact, rows: Rows | None = None) -> list[str]:
    columns = _only(documents.table("documents", ["title", "abstract", "text"]), rows).to_pydict()
    return list(map(running_text, columns["title"], columns["abstract"], columns["text"]))


def parsed_texts(
    parses: Artifact, documents: Artifact, rows: Rows | None = None
) -> tuple[pa.Table, list[str]]:
    """With each paper's year, by which a name's senses are told apart. A book's year says nothing of that."""
    given, texts = documents.table("documents", ["year", "role"]), texts_of(documents, rows)
    years = pc.if_else(pc.equal(given["role"], "lesson"), None, given["year"])
    return unpacked(_only(parses.table("parses").append_column("year", years), rows), texts), texts


def _only(table: pa.Table, rows: Rows | None) -> pa.Table:
    return table if rows is None else table.take(rows)


@lru_cache(maxsize=1)
def load_lexicon(artifact: Artifact) -> Lexicon:
    tables = {name: artifact.table(name) for name in ("redirects", "acronyms", "corpus")}
    return Lexicon.from_tables(tables | {"terms": artifact.table("terms", USED_COLUMNS)})
