"""Each concept's best definition, among the sentences of the documents that are there now."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.joining.rows import first_of_each

# Added to a sentence's chance. A lesson is written to explain, and a text explains best what it is about.
_OF_A_LESSON, _IN_THE_TITLE = 0.2, 0.1


def best_definitions(
    glosses: pa.Table, uses: pa.Table, documents: pa.Table, concepts: int
) -> dict[str, pa.Array]:
    """The columns `definition` and `defined_in`. Of equal sentences, the earliest wins."""

    def keys(table: pa.Table) -> NDArray[np.int64]:
        return np.asarray(
            table["document"].to_numpy().astype(np.int64) * concepts + table["concept"].to_numpy()
        )

    of = documents.select(["role", "year", "retracted"]).take(glosses["document"])
    scores = glosses["chance"].to_numpy() + _OF_A_LESSON * np.asarray(pc.equal(of["role"], "lesson"))
    scores += _IN_THE_TITLE * np.isin(keys(glosses), keys(uses.filter(uses["in_title"])))
    order = np.lexsort((of["year"].to_numpy(), -scores.round(2)))
    best = first_of_each(glosses.take(order[~of["retracted"].to_numpy()[order]]), ("concept",))
    best = best.take(
        pc.index_in(np.arange(concepts), value_set=best["concept"].cast(pa.int64()).combine_chunks())
    )
    return {"definition": best["text"], "defined_in": best["document"]}
