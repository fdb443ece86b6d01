"""Readers' navigation traces: a text file with one trace on each line, and `>` between its steps.

# A step names a topic, a concept, or a paper by its id.
neural machine translation > attention > recurrent neural network
N19-1423 > language model
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from conceptatlas.errors import InputError, UnreadableError
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.names import Names
from conceptatlas.store.text_files import COLOUR_CODE, decode
from conceptatlas_ml.dependencies.edges import Edges
from conceptatlas_ml.phrases.ids import concept_id

MOST_BYTES = 20_000_000
_ARROW = re.compile(r"(?:--?|=)?>|→")
_FORMAT = "Write one trace on each line, such as: BERT > Transformer > attention"


@dataclass(frozen=True)
class Trace:
    line: int
    steps: tuple[str, ...]


def read_traces(path: Path, name: str = "The traces file") -> list[Trace]:
    """`name` is what an error calls the file."""
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"{name} is larger than {MOST_BYTES // 10**6} MB. Keep a sample of its lines.")
    try:
        text, _ = decode(path.read_bytes())
    except UnreadableError as error:
        raise InputError(f"{name}: {error}") from error
    traces = []
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        steps = tuple(" ".join(step.split()) for step in _ARROW.split(COLOUR_CODE.sub("", line)))
        if not all(steps):
            raise InputError(f"{name}, line {number}: a step is empty. {_FORMAT}")
        traces.append(Trace(number, steps))
    if not any(len(trace.steps) > 1 for trace in traces):
        raise InputError(f"{name}: no line has two steps. {_FORMAT}")
    return traces


class _TopicFinder:
    """A paper stands for its largest topic, and a concept for the largest topic of the papers that use it."""

    def __init__(self, corpus: Corpus, topics: Artifact) -> None:
        self._corpus, self._names = corpus, Names(corpus)
        table = topics.table("topics", ["id", "name"])
        self._by_name = {
            concept_id(name): row for column in table for row, name in enumerate(column.to_pylist())
        }
        self._mixtures = corpus.matrix("mixtures", "weight")

    def find(self, steps: Iterable[str]) -> dict[str, int | None]:
        topics: dict[str, int | None] = {}
        concepts = {}
        for step in steps:
            if (document := self._corpus.row_of("documents", step)) is not None:
                topics[step] = _largest(self._mixtures[[document]])
            else:
                topics[step] = self._by_name.get(concept_id(step))
                if topics[step] is None and (concept := self._names.find_concept(step)) is not None:
                    concepts[step] = concept
        shares = csr_array((len(concepts), self._mixtures.shape[1]))
        for rows, part in self._corpus.parts():
            shares += part.matrix("uses", "count")[:, list(concepts.values())].T @ self._mixtures[rows]
        return topics | {step: _largest(shares[[row]]) for row, step in enumerate(concepts)}


def _largest(shares: csr_array) -> int | None:
    return int(shares.toarray().argmax()) if shares.nnz else None


def steps_between_topics(
    traces: list[Trace], corpus: Corpus, topics: Artifact
) -> tuple[csr_array, list[str]]:
    """How often readers went from each topic to each other, and a warning about steps that match nothing."""
    topic = _TopicFinder(corpus, topics).find({step for trace in traces for step in trace.steps})
    moves = [(topic[start], topic[end]) for trace in traces for start, end in pairwise(trace.steps)]
    between = np.array([move for move in moves if None not in move and move[0] != move[1]], dtype=np.int64)
    source, target = between.reshape(-1, 2).T
    steps = Edges(source, target, np.ones(len(source))).matrix(corpus.summary["topics"])
    unknown = [(trace.line, step) for trace in traces for step in trace.steps if topic[step] is None]
    if not unknown:
        return steps, []
    line, step = unknown[0]
    return steps, [
        f"The traces file, line {line}: {step[:80]!r} is no topic, concept or paper of this atlas. "
        f"Steps left out for that reason: {len(unknown):,}."
    ]
