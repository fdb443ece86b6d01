"""What an atlas's map model can learn from: the user's labels, the topics, or nothing."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.models.samples import is_english, lots_of, word_counts
from conceptatlas.analyse.task import Inputs
from conceptatlas.errors import InputError
from conceptatlas.store.artifact import Artifact

# With fewer abstracts, fine-tuning on topics does not improve on the starter weights.
LEAST_FOR_TOPICS = 1000
_LEAST_OF_A_LABEL = 2
_MOST_LABELS = 1000
# The sample's limits: documents by what supervises them, and words in all.
_MOST_DOCUMENTS = {"none": 0, "topics": 4_000, "labels": 30_000}
MOST_WORDS = 10_000_000
_ONE_VALIDATES_IN = 10


@dataclass(frozen=True)
class Pool:
    """The English documents that train, in an order that depends only on their ids and the seed."""

    kind: Literal["labels", "topics", "none"]
    shards: NDArray[np.int64]
    rows: NDArray[np.int64]
    labels: list[str]
    warnings: list[str]

    def classes(self) -> tuple[tuple[str, ...], NDArray[np.int64]]:
        """The labels, and each document's as a number. Without labels all are of class 0."""
        if self.kind != "labels":
            return (), np.zeros(len(self.rows), np.int64)
        numbers = {label: number for number, label in enumerate(sorted(set(self.labels)))}
        return tuple(numbers), np.array([numbers[label] for label in self.labels], np.int64)

    def validates(self) -> NDArray[np.bool_]:
        """Every tenth document of each class, from its fifth on, so that no label is missing from training."""
        classes = self.classes()[1]
        validates = np.zeros(len(classes), np.bool_)
        for number in np.unique(classes):
            validates[np.flatnonzero(classes == number)[4::_ONE_VALIDATES_IN]] = True
        return validates


def training_pool(inputs: Inputs, variant: str, seed: int) -> Pool:
    shards = range(len(inputs.each("parses")))
    found = pa.concat_tables(
        map(partial(_members, seed), shards, inputs.each("documents"), inputs.each("parses"))
    )
    given = {
        each["values"]: each["counts"]
        for each in pc.value_counts(found["label"]).to_pylist()
        if each["values"]
    }
    usable = {label for label, count in given.items() if count >= _LEAST_OF_A_LABEL}
    if 2 <= len(usable) <= _MOST_LABELS:
        return _pool(
            "labels",
            found.filter(pc.is_in(found["label"], pa.array(usable))),
            _rare_labels(set(given) - usable),
        )
    warnings = []
    if given:
        warnings.append(
            f"No labels will be predicted: that takes from 2 to {_MOST_LABELS:,} labels with at least "
            f"{_LEAST_OF_A_LABEL} English documents each, and there are {len(usable):,}."
        )
    if not len(found) and variant != "default":
        raise InputError(f"The map variant {variant!r} trains on English documents, and there are none.")
    with_text = found.filter(found["has_text"])
    if len(with_text) >= LEAST_FOR_TOPICS:
        return _pool("topics", with_text, warnings)
    return _pool("none" if variant == "default" else "topics", found, warnings)


def _members(seed: int, shard: int, documents: Artifact, parses: Artifact) -> pa.Table:
    lengths = word_counts(parses)
    columns = {
        "lot": lots_of(documents, seed),
        "shard": np.full(len(lengths), shard, np.int32),
        "row": np.arange(len(lengths), dtype=np.int32),
        "label": documents.table("documents", ["label"])["label"],
        "length": lengths,
        "has_text": np.asarray(pc.list_value_length(parses.table("parses", ["sentence_starts"])[0])) > 1,
    }
    return pa.table(columns).filter(is_english(parses))


def _pool(kind: Literal["labels", "topics", "none"], members: pa.Table, warnings: list[str]) -> Pool:
    first = members.take(np.argsort(members["lot"].to_numpy(), kind="stable")[: _MOST_DOCUMENTS[kind]])
    first = first[: int(np.cumsum(first["length"].to_numpy()).searchsorted(MOST_WORDS)) + 1]
    shards, rows = (first[name].to_numpy().astype(np.int64) for name in ("shard", "row"))
    return Pool(kind, shards, rows, first["label"].to_pylist(), warnings)


def _rare_labels(rare: set[str]) -> list[str]:
    if not rare:
        return []
    return [
        f"A label that only one document has, such as {min(rare)!r}, is never predicted ({len(rare):,} in all)."
    ]
