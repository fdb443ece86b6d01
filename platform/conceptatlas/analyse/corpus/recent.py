"""All that has changed since the last refresh, as patches to its tables and segments for its indexes.

It is made anew from the shards and edits that came since, so it costs their size, and undoing an edit is no
special case. Figures over the whole corpus stand: topics, levels, learned prerequisites, a paper's standing.
"""

import numpy as np

from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits
from conceptatlas.analyse.corpus.patching.arrivals import take_arrivals
from conceptatlas.analyse.corpus.patching.draft import Draft
from conceptatlas.analyse.corpus.patching.edited_concepts import edit_concepts
from conceptatlas.analyse.corpus.patching.edited_relations import edit_dependencies, edit_topics
from conceptatlas.analyse.corpus.patching.segments import segments
from conceptatlas.analyse.stages import WHOLE_CORPUS
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.edits.file import Edit, Edits
from conceptatlas.store.layers import as_outputs


def run(inputs: Inputs, settings: Settings) -> Outputs:
    draft = Draft({name: inputs.one(name) for name in WHOLE_CORPUS if name in inputs})
    edits = Edits(tuple(Edit(action, tuple(arguments)) for action, *arguments in settings["edits"]))
    earlier = ConceptEdits(**inputs.one("corpus").json("edits"))
    arrivals = take_arrivals(draft, inputs, settings["dropped"], earlier) if settings["dropped"] else None

    corpus, steps = draft.corpus(), edits.of_concepts()["concept_edits"]
    ids = corpus.column("concepts", "id")
    now = earlier.following(steps, lambda name: None if corpus.row_of("concepts", name) is None else name)
    standing, renamed, warnings = now.standing(ids), np.zeros(0, np.int64), list(now.warnings)
    if steps:
        edit_concepts(draft, ids, now)
        renamed = np.array(sorted(now.rows_in(ids).values()), np.int64)
    if any(edit.action in ("require", "forbid", "merge") for edit in edits.edits):
        warnings += edit_dependencies(draft, standing, edits)
    warnings += edit_topics(draft, standing, renamed, edits)
    return {
        **as_outputs(draft.patches),
        **segments(draft, arrivals),
        "summary.json": draft.summary,
        "warnings.json": warnings,
    }
