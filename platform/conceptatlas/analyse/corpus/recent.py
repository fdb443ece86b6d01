"""All that has changed since the last refresh: what `arrivals` holds, with the later edits laid over it.

It is made anew from those edits, so undoing one is no special case.
"""

import numpy as np

from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits
from conceptatlas.analyse.corpus.patching.draft import Draft
from conceptatlas.analyse.corpus.patching.edited_concepts import edit_concepts
from conceptatlas.analyse.corpus.patching.edited_relations import edit_dependencies, edit_topics
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.edits.file import Edit, Edits
from conceptatlas.store.layers import NO_ROWS


def run(inputs: Inputs, settings: Settings) -> Outputs:
    draft = Draft.of(inputs)
    edits = Edits(tuple(Edit(action, tuple(arguments)) for action, *arguments in settings["edits"]))
    corpus, steps = draft.corpus(), edits.of_concepts()["concept_edits"]
    standing, named, warnings = np.arange(draft.summary["concepts"], dtype=np.int32), NO_ROWS, []
    if steps:
        now = ConceptEdits(**inputs.one("corpus").json("edits")).following(
            steps, lambda name: None if corpus.row_of("concepts", name) is None else name
        )
        named, standing = edit_concepts(draft, corpus.column("concepts", "id"), now)
        warnings += now.warnings
    if any(edit.action in ("require", "forbid", "merge") for edit in edits.edits):
        warnings += edit_dependencies(draft, standing, edits)
    warnings += edit_topics(draft, standing, named, edits)
    outputs = draft.outputs() | {"warnings.json": warnings}
    if "corpus.uses" in draft.own:
        from conceptatlas.analyse.corpus.patching.segments import segments  # Most edits change no index.

        outputs |= segments(draft)
    return outputs
