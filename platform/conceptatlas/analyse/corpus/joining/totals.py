"""What is counted over all the documents' records."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.concepts import years_of_ideas
from conceptatlas.analyse.corpus.joining.rows import numbers
from conceptatlas.store.layers import Rows
from conceptatlas.store.parquet import as_arrow

SUMMED_COLUMNS = ("year", "role", "length", "language")


def times_cited(stated: pa.ChunkedArray, targets: Rows) -> pa.ChunkedArray:
    """Never null where there are citations, since Cypher's descending order puts nulls first."""
    if not len(targets):
        return stated
    return pc.max_element_wise(stated, as_arrow(np.bincount(targets, minlength=len(stated))))


def summary_of(documents: pa.Table) -> dict[str, Any]:
    years = years_of_ideas(documents)
    years = years[~np.isnan(years)]
    return {
        "documents": len(documents),
        "title_only": int((numbers(documents, "length") == 0).sum()),
        "first_year": int(years.min()) if len(years) else None,
        "last_year": int(years.max()) if len(years) else None,
        "languages": {
            each["values"]: each["counts"] for each in documents["language"].value_counts().to_pylist()
        },
    }
