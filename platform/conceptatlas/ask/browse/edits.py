"""The corrections as people read them: by names and titles, and with the cause if one does nothing."""

from dataclasses import dataclass
from typing import Literal

from conceptatlas.ask import facts
from conceptatlas.store.edits.file import Edit, read_edits
from conceptatlas.store.snapshot import Snapshot

# Of two edits of one kind about the same things, the later overrules the earlier.
_KINDS = {"forbid": "require", "ban": "pin"}


@dataclass(frozen=True)
class EditedThing:
    """`id` is null if the atlas does not show it now."""

    kind: Literal["concept", "document"]
    id: str | None
    name: str


@dataclass(frozen=True)
class NumberedEdit:
    """`about` is what its first arguments name. `idle` says why it has no effect now, and is else null."""

    number: int
    action: str
    arguments: list[str]
    about: list[EditedThing]
    idle: str | None


def numbered_edits(snapshot: Snapshot) -> list[NumberedEdit]:
    listed: list[NumberedEdit] = []
    latest: dict[tuple[object, ...], int] = {}
    for edit in reversed(read_edits(snapshot.folder.path).edits):
        about = _about(snapshot, edit)
        things = [thing.id or thing.name for thing in about] or edit.arguments[0].split()[:1]
        if edit.action == "merge":
            things = list(edit.arguments)
        last = latest.setdefault((_KINDS.get(edit.action, edit.action), *things), edit.number)
        idle = _why_idle(edit, about) if last == edit.number else f"Correction {last} overrules it."
        if edit.action in ("rename", "merge"):  # The name that it had is gone, but for its id.
            about[0] = EditedThing("concept", about[0].id, edit.arguments[0].replace("-", " "))
        listed.append(NumberedEdit(edit.number, edit.action, list(edit.arguments), about, idle))
    return listed[::-1]


def _about(snapshot: Snapshot, edit: Edit) -> list[EditedThing]:
    if edit.is_choice:
        return [_concept(snapshot, edit.arguments[0]), _document(snapshot, edit.arguments[1])]
    concepts = {"name-topic": 0, "rename": 1}.get(edit.action, 2)
    return [_concept(snapshot, name) for name in edit.arguments[:concepts]]


def _concept(snapshot: Snapshot, name: str) -> EditedThing:
    row = snapshot.names.find_concept(name)
    ids = facts.ids_of(snapshot, "concepts", [] if row is None else [row])
    for (_, identifier), shown in facts.names(snapshot, concept=ids).items():
        return EditedThing("concept", identifier, shown)
    return EditedThing("concept", None, name.replace("-", " "))


def _document(snapshot: Snapshot, identifier: str) -> EditedThing:
    title = facts.names(snapshot, document=[identifier]).get(("document", identifier))
    return EditedThing("document", None if title is None else identifier, title or identifier)


def _why_idle(edit: Edit, about: list[EditedThing]) -> str | None:
    if edit.action != "hide" and (gone := [thing.name for thing in about if thing.id is None]):
        return f"“{gone[0]}” is hidden, or no longer in the atlas."
    if edit.action in ("require", "forbid") and about[0] == about[1]:
        return "The two are merged."
    return None
