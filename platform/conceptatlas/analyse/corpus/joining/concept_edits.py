"""A user's merges, renames and hidden concepts, in terms of the concepts that the corpus has."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.store.layers import Rows
from conceptatlas_ml.phrases.ids import concept_id


@dataclass
class ConceptEdits:
    merged: dict[str, str] = field(default_factory=dict)  # old id to the id that stands for it
    renamed: dict[str, str] = field(default_factory=dict)  # id to name
    hidden: list[str] = field(default_factory=list)
    # From the id of any name that was given, to the concept's id.
    former_names: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"warnings": []}

    def following(self, steps: Sequence[Sequence[str]], held: Callable[[str], str | None]) -> "ConceptEdits":
        """With these too, in the order of the file, so that one may use a name that an earlier one gave."""
        edits = deepcopy(self)

        def find(name: str) -> str | None:
            for identifier in (name, concept_id(name)):
                found = edits.former_names.get(identifier) or edits.merged.get(identifier) or held(identifier)
                if found:
                    return edits.merged.get(found, found)
            edits.warnings.append(f"An edit names the concept {name!r}, which the atlas does not hold now.")
            return None

        for action, name, *rest in steps:
            if (concept := find(name)) is None:
                continue
            if action == "hide":
                edits.hidden.append(concept)
            elif action == "rename":
                edits.renamed[concept] = rest[0]
                edits.former_names[concept_id(rest[0])] = concept
            elif (into := find(rest[0])) is not None and into != concept:
                edits.merged = {old: into if new == concept else new for old, new in edits.merged.items()}
                edits.merged[concept] = into
        return edits

    def rows_in(self, ids: pa.Array) -> dict[str, int]:
        """Of the concepts that the edits name, those that are among the ids."""
        named = pa.array([*self.merged, *self.merged.values(), *self.renamed, *self.hidden], pa.string())
        rows = pc.indices_nonzero(pc.is_in(ids, named))
        return dict(zip(ids.take(rows).to_pylist(), rows.to_pylist(), strict=True))

    def standing(self, ids: pa.Array) -> Rows:
        """For each id, the place of the one that stands for it, or -1 if that is hidden or not there."""
        standing = np.arange(len(ids), dtype=np.int32)
        rows = self.rows_in(ids)
        for identifier, row in rows.items():
            into = self.merged.get(identifier, identifier)
            standing[row] = -1 if into in self.hidden else rows.get(into, -1)
        return standing
