"""The renames, merges and hidings that came after the last refresh."""

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits
from conceptatlas.analyse.corpus.joining.concept_names import edited_names, edited_other_ids
from conceptatlas.analyse.corpus.joining.concepts import renumbered
from conceptatlas.analyse.corpus.joining.rows import first_of_each, numbered, numbers, with_columns
from conceptatlas.analyse.corpus.patching.draft import Draft
from conceptatlas.store.layers import Rows
from conceptatlas_ml.retrieval.map_index import MapIndex


def edit_concepts(draft: Draft, ids: pa.Array, edits: ConceptEdits) -> tuple[Rows, Rows]:
    """Gives the rows that the edits name, and for every row the one that stands for it."""
    rows = np.array(sorted(edits.rows_in(ids).values()), np.int64)
    draft.put("concepts", edited_names(draft.table("concepts", owners=rows), edits), rows)
    draft.put("aliases", edited_other_ids(draft.table("aliases"), ids, edits))
    standing = edits.standing(ids)
    if len(gone := rows[standing[rows] != rows]):
        _move_occurrences(draft, gone, standing)
        none = dict.fromkeys(("documents", "uses", "listed"), np.zeros(len(gone), np.int32))
        draft.put("concepts", with_columns(draft.table("concepts", owners=gone), **none), gone)
    return rows, standing


def _move_occurrences(draft: Draft, gone: Rows, standing: Rows) -> None:
    # The index has the refresh's holders, and the patches have the later ones.
    users = MapIndex.load(draft.artifacts["search_index"].array).users
    holders = [users.entries(gone[gone < len(users)]).members]
    for patch in filter(None, map(draft.patches.get, ("corpus.uses", "corpus.map_concepts"))):
        holders.append(patch.row_owners[np.isin(numbers(patch.table, "concept"), gone)])
    documents = np.unique(np.concatenate(holders))
    held = {name: draft.table(name, owners=documents) for name in ("mentions", "map_concepts", "map_links")}
    draft.put_occurrences(documents, renumbered(held, standing))
    taught = draft.table("papers.teaches", ["document", "concept", "weight"], documents)
    taught = numbered(taught, concept=standing[numbers(taught, "concept")])
    taught = taught.sort_by([("document", "ascending"), ("weight", "descending")])
    draft.put("papers.teaches", first_of_each(taught, ("document", "concept")), documents)
