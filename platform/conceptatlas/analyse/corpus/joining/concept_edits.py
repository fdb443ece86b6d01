"""A user's merges, renames and hidden concepts, in terms of the concepts that the corpus has."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from conceptatlas_ml.phrases.ids import concept_id


@dataclass
class ConceptEdits:
    merged: dict[str, str] = field(default_factory=dict)  # old id to the id that stands for it
    renamed: dict[str, str] = field(default_factory=dict)  # id to name
    hidden: set[str] = field(default_factory=set)
    former_names: dict[str, str] = field(
        default_factory=dict
    )  # the id of any name given, to the concept's id
    warnings: list[str] = field(default_factory=list)


def resolve_edits(settings: Mapping[str, Any], standing_for: Callable[[str], str | None]) -> ConceptEdits:
    """Go through the edits in the order of the file, so that one may use a name that an earlier one gave."""
    edits = ConceptEdits()

    def find(name: str) -> str | None:
        for identifier in (name, concept_id(name)):
            if found := edits.former_names.get(identifier) or standing_for(identifier):
                return edits.merged.get(found, found)
        edits.warnings.append(f"An edit names the concept {name!r}, which the atlas does not hold now.")
        return None

    steps: Sequence[Sequence[str]] = settings["concept_edits"]
    for action, name, *rest in steps:
        if (concept := find(name)) is None:
            continue
        if action == "hide":
            edits.hidden.add(concept)
        elif action == "rename":
            edits.renamed[concept] = rest[0]
            edits.former_names[concept_id(rest[0])] = concept
        elif (into := find(rest[0])) not in (None, concept):
            assert into is not None
            edits.merged = {old: into if new == concept else new for old, new in edits.merged.items()}
            edits.merged[concept] = into
    return edits
