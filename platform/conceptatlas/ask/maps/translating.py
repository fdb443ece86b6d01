"""Maps for texts that are not in an atlas."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import multimode
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corenlp.parsers import parse_with
from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits
from conceptatlas.analyse.models.stored_models import load_translator
from conceptatlas.analyse.shard_inputs import load_lexicon
from conceptatlas.ask.maps.results import ConceptMap, MapConcept, MapLink, Prediction
from conceptatlas.errors import InputError
from conceptatlas.read.limits import RECORD_CHARACTERS
from conceptatlas.store.documents import running_text
from conceptatlas.store.edits.file import read_edits
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.maps.model import MapModel, starter_weights
from conceptatlas_ml.maps.translator import Translator
from conceptatlas_ml.phrases.ids import KINDS
from conceptatlas_ml.phrases.lexicon import Lexicon
from conceptatlas_ml.phrases.mentions import find_mentions
from conceptatlas_ml.phrases.senses import name_of

log = logging.getLogger("conceptatlas")

_BATCH_CHARACTERS = 2_000_000


def map_texts(snapshot: Snapshot | None, items: Sequence[tuple[str, str]]) -> list[ConceptMap]:
    """A map for each (title, text): by the atlas's models, or with no atlas by the starter weights."""
    for number, item in enumerate(items, 1):
        if (
            not isinstance(item, tuple | list)
            or len(item) != 2
            or not all(isinstance(part, str) for part in item)
        ):
            raise InputError(f"Text {number} is neither a string nor a pair of strings, a title and a text.")
        if sum(map(len, item)) > RECORD_CHARACTERS:
            raise InputError(f"Text {number} is past the limit of {RECORD_CHARACTERS:,} characters.")
    maps: list[ConceptMap] = []
    characters = 0
    for end, item in enumerate(items, 1):
        characters += sum(map(len, item))
        if characters >= _BATCH_CHARACTERS or end == len(items):
            maps += _map_batch(snapshot, items[len(maps) : end])
            characters = 0
    return maps


def file_texts(path: Path) -> list[tuple[str, str, str]]:
    """The id, title and text of each document in a file of any format that `build` reads."""
    from conceptatlas.read.sources import read_sources

    intake = read_sources([path])
    for problem in intake.problems:
        log.warning(str(problem))
    if not intake.documents:
        raise InputError(f"{path} holds no document.")
    return [
        (document.id, document.title, running_text("", document.abstract, document.text).removeprefix("\n"))
        for document in intake.documents
    ]


@cache
def _starter() -> tuple[Lexicon, Translator]:
    return Lexicon.starter(), Translator(MapModel(starter_weights()))


def _models(snapshot: Snapshot) -> tuple[Lexicon, Translator]:
    artifacts = snapshot.artifacts
    return load_lexicon(artifacts["lexicon"]), load_translator(
        artifacts["map_model"], artifacts["word_vectors"]
    )


def _map_batch(snapshot: Snapshot | None, items: Sequence[tuple[str, str]]) -> list[ConceptMap]:
    lexicon, translator = _starter() if snapshot is None else snapshot.load(_models)
    # A lone surrogate cannot be stored in a table; each becomes one question mark.
    texts = [running_text(title, text=text).encode(errors="replace").decode() for title, text in items]
    parses = parse_with("builtin" if snapshot is None else snapshot.generation.settings["parser"], texts)
    mentions = find_mentions(parses, texts, lexicon, all_kinds=translator.model.variant != "default")
    if snapshot is not None:
        mentions = _edited(mentions, snapshot)
    maps = translator.maps_of(mentions, parses, texts, lexicon)

    concepts: list[list[MapConcept]] = [[] for _ in items]
    uses: defaultdict[tuple[int, str], list[dict[str, Any]]] = defaultdict(list)
    for use in mentions.filter(pc.is_in(mentions["concept"], value_set=maps.concepts["concept"])).to_pylist():
        uses[use["row"], use["concept"]].append(use)
    held = {} if snapshot is None else _held(snapshot, maps.concepts["concept"].to_pylist())
    for row, concept, _, weight in zip(*maps.concepts.to_pydict().values(), strict=True):
        name, kind = held.get(concept) or _name_and_kind(concept, uses[row, concept])
        concepts[row].append(MapConcept(concept, name, weight, kind))

    links: list[list[MapLink]] = [[] for _ in items]
    starts, ends = parses["sentence_starts"].to_pylist(), parses["sentence_ends"].to_pylist()
    for link in maps.links.to_pylist():
        row, number = link.pop("row"), link["sentence"]
        sentence = "" if number is None else texts[row][starts[row][number] : ends[row][number]]
        links[row].append(MapLink(**link, sentence_text=" ".join(sentence.split())))
    predictions = [
        Prediction(translator.model.labels[chances.argmax()], float(chances.max())) if chances.any() else None
        for chances in maps.chances
    ]
    return [
        ConceptMap(None, title, tuple(concepts[row]), tuple(links[row]), predictions[row])
        for row, (title, _) in enumerate(items)
    ]


def _edited(mentions: pa.Table, snapshot: Snapshot) -> pa.Table:
    """Without the concepts that the user hid, and with merged ones as one."""
    settings = read_edits(snapshot.folder.path).of_concepts()
    if not settings["concept_edits"]:
        return mentions
    named = mentions["concept"].to_pylist()
    known = set(named)
    lexicon = snapshot.load(_models)[0]

    def find(name: str) -> str | None:
        name = lexicon.concept_of(name)
        is_held = any(snapshot.corpus.row_of(table, name) is not None for table in ("concepts", "aliases"))
        return name if is_held or name in known else None

    edits = ConceptEdits().following(settings["concept_edits"], find)
    standing = [edits.merged.get(concept, concept) for concept in named]
    mentions = mentions.set_column(1, "concept", pa.array(standing, pa.string()))
    return mentions.filter(pa.array([concept not in edits.hidden for concept in standing], pa.bool_()))


def _held(snapshot: Snapshot, concepts: list[str]) -> dict[str, tuple[str, str]]:
    """The names and kinds of those that the atlas has."""
    return {row["id"]: (row["name"], row["kind"]) for row in snapshot.rows("concepts", ids=set(concepts))}


def _name_and_kind(concept: str, uses: list[dict[str, Any]]) -> tuple[str, str]:
    """As the text's own uses show them."""
    return name_of(concept, Counter(use["spelling"] for use in uses)), KINDS[
        min(multimode(use["kind"] for use in uses))
    ]
