"""Each concept's best definition, among the sentences of the documents that are there now."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.joining.rows import first_of_each, numbered, numbers, with_columns
from conceptatlas.store.layers import Rows

# Added to a sentence's chance. A lesson is written to explain, and a text explains best what it is about.
_OF_A_LESSON, _IN_THE_TITLE = 0.2, 0.1


def placed_glosses(glosses: pa.Table, row_of: Rows, uses: pa.Table) -> pa.Table:
    """With their concepts' rows, and more chance where the concept is in the title."""

    def keys(table: pa.Table) -> NDArray[Any]:
        return np.asarray(numbers(table, "document").astype(np.int64) << 32 | numbers(table, "concept"))

    glosses = numbered(glosses, concept=row_of[numbers(glosses, "concept")])
    in_title = np.isin(keys(glosses), keys(uses)[numbers(uses, "in_title")])
    return with_columns(glosses, chance=numbers(glosses, "chance") + _IN_THE_TITLE * in_title)


def best_definitions(glosses: pa.Table, documents: pa.Table, concepts: Rows) -> dict[str, pa.ChunkedArray]:
    """These concepts' columns `definition` and `defined_in`. Of equal sentences, the earliest wins."""
    of = documents.select(["role", "year", "retracted"]).take(glosses["document"])
    scores = numbers(glosses, "chance") + _OF_A_LESSON * np.asarray(pc.equal(of["role"], "lesson"))
    order = np.lexsort((numbers(of, "year"), -scores.round(2)))
    best = first_of_each(glosses.take(order[~numbers(of, "retracted")[order]]), ("concept",))
    best = best.take(pc.index_in(concepts, value_set=best["concept"].combine_chunks()))
    return {"definition": best["text"], "defined_in": best["document"]}
