"""Turns what a user asks for into an edit by ids, or refuses it."""

from collections.abc import Sequence
from difflib import get_close_matches

import numpy as np

from conceptatlas.errors import InputError, NotFoundError
from conceptatlas.store.edits.dependencies import refuse_cycles
from conceptatlas.store.edits.file import Edit, read_edits
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.phrases.ids import concept_id

# A name is tied to its topic's id and, should that topic go, to this many of its phrases.
PHRASES_REMEMBERED = 10


def checked_edit(snapshot: Snapshot, action: str, arguments: Sequence[str]) -> Edit:
    asked = Edit(action, tuple(" ".join(argument.split()) for argument in arguments))
    first, *rest = asked.arguments
    if action == "name-topic":
        return Edit(action, (" ".join(_topic_phrases(snapshot, first)), *rest))
    # A command that was cut off is run again, and by then its concept may have been merged or hidden.
    for last in read_edits(snapshot.folder.path).edits[-1:] if action in ("merge", "hide") else ():
        if last in (asked, Edit(action, tuple(concept_id(each) or each for each in asked.arguments))):
            return last
    names = snapshot.names
    if asked.is_choice:
        rest = [snapshot.corpus.column("documents", "id")[names.document(arguments[1].strip())].as_py()]
    elif action == "rename":
        _check_name_is_free(snapshot, names.concept(first), rest[0])
    elif rest:
        if names.concept(first) == names.concept(rest[0]):
            raise InputError(f"{first!r} and {rest[0]!r} are the same concept.")
        if action == "require":
            _check_closes_no_cycle(snapshot, names.concept(first), names.concept(rest[0]))
        rest[0] = names.concept_id(rest[0])
    return Edit(action, (names.concept_id(first), *rest))


def _check_closes_no_cycle(snapshot: Snapshot, concept: int, prerequisite: int) -> None:
    edges = snapshot.layers("concept_relations").table("depends_on", ["source", "target"])
    learned = np.column_stack(edges.columns)
    refuse_cycles(
        snapshot.corpus, [(concept, prerequisite)], learned, "Forbid one of the other dependencies first."
    )


def _check_name_is_free(snapshot: Snapshot, concept: int, name: str) -> None:
    corpus = snapshot.corpus
    if not concept_id(name):
        raise InputError(f"{name!r} has no letter or digit, so nobody could look it up.")
    holder = snapshot.names.by_id(concept_id(name))  # Also by an acronym or a former name.
    if holder not in (None, concept) and corpus.array("concepts", "listed")[holder]:
        raise InputError(
            f"Another concept is called {name!r}. To make the two one, use `conceptatlas edit merge`."
        )


def _topic_phrases(snapshot: Snapshot, topic: str) -> list[str]:
    artifact = snapshot.artifacts["topics"]
    topics = snapshot.layers("topics").table("topics", ["id", "name"]).to_pylist()
    matches = [
        row for row, each in enumerate(topics) if topic.casefold() in (each["id"], each["name"].casefold())
    ]
    if not matches:
        near = get_close_matches(topic, [each["name"] for each in topics], cutoff=0.5)
        raise NotFoundError(f"The atlas has no topic {topic!r}. `conceptatlas topics` lists them.", near)
    features = artifact.table("features")
    concepts = features["concept"].to_numpy()[features["topic"].to_numpy() == matches[0]]
    phrases = snapshot.corpus.column("concepts", "id").take(concepts[:PHRASES_REMEMBERED]).to_pylist()
    return [f"@{topics[matches[0]]['id']}", *phrases]
