"""What the merges and hidings since the last refresh do to the papers. It is apart so that other edits skip it."""

import numpy as np

from conceptatlas.analyse.corpus.joining.concepts import renumbered
from conceptatlas.analyse.corpus.joining.rows import first_of_each, numbered, numbers, with_columns
from conceptatlas.analyse.corpus.patching.draft import Draft
from conceptatlas.analyse.corpus.patching.segments import segments
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.layers import Rows
from conceptatlas_ml.retrieval.map_index import MapIndex


def run(inputs: Inputs, settings: Settings) -> Outputs:
    draft = Draft.of(inputs)
    ids, edits = draft.concept_edits(settings["concept_edits"])
    standing = edits.standing(ids)
    if not len(gone := np.flatnonzero(standing != np.arange(len(standing)))):
        return draft.outputs()
    _move_occurrences(draft, gone, standing)
    none = dict.fromkeys(("documents", "uses", "listed"), np.zeros(len(gone), np.int32))
    draft.put("concepts", with_columns(draft.table("concepts", owners=gone), **none), gone)
    return draft.outputs() | segments(draft)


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
