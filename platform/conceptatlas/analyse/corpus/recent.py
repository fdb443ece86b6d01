"""All that has changed since the last refresh: what `arrivals` and `merges` hold, with the other edits on top.

It is made anew from those edits, so undoing one is no special case.
"""

import numpy as np

from conceptatlas.analyse.corpus.joining.concept_names import edited_names, edited_other_ids
from conceptatlas.analyse.corpus.patching.draft import Draft
from conceptatlas.analyse.corpus.patching.edited_relations import edit_dependencies, edit_topics
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.edits.file import Edit, Edits
from conceptatlas.store.layers import NO_ROWS


def run(inputs: Inputs, settings: Settings) -> Outputs:
    draft = Draft.of(inputs)
    edits = Edits(tuple(Edit(action, tuple(arguments)) for action, *arguments in settings["edits"]))
    standing, named, warnings = np.arange(draft.summary["concepts"], dtype=np.int32), NO_ROWS, []
    if steps := edits.of_concepts()["concept_edits"]:
        ids, now = draft.concept_edits(steps)
        standing, named = now.standing(ids), np.array(sorted(now.rows_in(ids).values()), np.int64)
        draft.put("concepts", edited_names(draft.table("concepts", owners=named), now), named)
        draft.put("aliases", edited_other_ids(draft.table("aliases"), ids, now))
        warnings += now.warnings
    if any(edit.action in ("require", "forbid", "merge") for edit in edits.edits):
        warnings += edit_dependencies(draft, standing, edits)
    warnings += edit_topics(draft, standing, named, edits)
    return draft.outputs() | {"warnings.json": warnings}
