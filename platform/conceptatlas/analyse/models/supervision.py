"""What an atlas's map model can learn from: the user's labels, the topics, or nothing."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.task import Inputs
from conceptatlas.errors import InputError

# With fewer abstracts, fine-tuning on topics does not improve on the starter weights.
LEAST_FOR_TOPICS = 1000
_LEAST_OF_A_LABEL = 2
_MOST_LABELS = 1000
# The sample's limits: documents by what supervises them, and words in all.
_MOST_DOCUMENTS = {"none": 0, "topics": 8_000, "labels": 30_000}
_MOST_WORDS = 10_000_000
_ONE_VALIDATES_IN = 10


@dataclass(frozen=True)
class Pool:
    """The English documents that could train, in an order that depends only on their ids and the seed."""

    kind: Literal["labels", "topics", "none"]
    shards: NDArray[np.int64]
    rows: NDArray[np.int64]
    # Each document's label, and its length in words.
    labels: list[str]
    lengths: NDArray[np.int64]
    warnings: list[str]

    def sample(self) -> "Pool":
        """The first documents, as many as training takes."""
        most = _MOST_DOCUMENTS[self.kind]
        count = min(int(np.searchsorted(np.cumsum(self.lengths[:most]), _MOST_WORDS)) + 1, most)
        shards, rows, lengths = self.shards[:count], self.rows[:count], self.lengths[:count]
        return Pool(self.kind, shards, rows, self.labels[:count], lengths, self.warnings)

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
    found = []
    for shard, (documents, parses) in enumerate(
        zip(inputs.each("documents"), inputs.each("parses"), strict=True)
    ):
        described = documents.table("documents", ["id", "label"]).to_pydict()
        parsed = parses.table("parses", ["language", "sentence_starts", "places"])
        sentences, lengths = (
            pc.list_value_length(parsed[name]).to_pylist() for name in ("sentence_starts", "places")
        )
        for row, language in enumerate(parsed["language"].to_pylist()):
            if language == "en":
                key = hashlib.blake2b(f"{seed} {described['id'][row]}".encode(), digest_size=8).digest()
                found.append(
                    _Member(key, shard, row, described["label"][row] or "", lengths[row], sentences[row] > 1)
                )
    found.sort()

    given = Counter(member.label for member in found if member.label)
    usable = {label for label, count in given.items() if count >= _LEAST_OF_A_LABEL}
    if 2 <= len(usable) <= _MOST_LABELS:
        return _pool(
            "labels",
            [member for member in found if member.label in usable],
            _rare_labels(set(given) - usable),
        )
    warnings = []
    if given:
        warnings.append(
            f"No labels will be predicted: that takes from 2 to {_MOST_LABELS:,} labels with at least "
            f"{_LEAST_OF_A_LABEL} English documents each, and there are {len(usable):,}."
        )
    if not found and variant != "default":
        raise InputError(f"The map variant {variant!r} trains on English documents, and there are none.")
    with_text = [member for member in found if member.has_text]
    if len(with_text) >= LEAST_FOR_TOPICS:
        return _pool("topics", with_text, warnings)
    return _pool("none" if variant == "default" else "topics", found, warnings)


@dataclass(frozen=True, order=True, slots=True)
class _Member:
    key: bytes
    shard: int
    row: int
    label: str
    length: int
    has_text: bool


def _pool(kind: Literal["labels", "topics", "none"], members: list[_Member], warnings: list[str]) -> Pool:
    shards, rows, lengths = np.array([(m.shard, m.row, m.length) for m in members], np.int64).reshape(-1, 3).T
    return Pool(kind, shards, rows, [member.label for member in members], lengths, warnings)


def _rare_labels(rare: set[str]) -> list[str]:
    if not rare:
        return []
    return [
        f"A label that only one document has, such as {min(rare)!r}, is never predicted ({len(rare):,} in all)."
    ]
