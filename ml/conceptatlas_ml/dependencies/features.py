"""The statistics of a pair of concepts. Each means the same in any field, and none looks at what a name says."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.cues import CLASSES
from conceptatlas_ml.dependencies.edges import Edges, Rows, Values, cells_at, share
from conceptatlas_ml.dependencies.usage import Usage

Features = dict[str, Values]


def _logit(rate: Values) -> Values:
    return np.log((rate + 0.01) / (1.01 - rate))


class Statistics:
    """In a pair, the source is the concept and the target is its supposed prerequisite."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage

    @cached_property
    def traits(self) -> Features:
        """What can be said of each concept alone."""
        usage, uses = self.usage, self.usage.uses
        sentences = usage.sentences[uses.document]
        has_text = sentences > 1
        in_body = has_text & ~uses.in_title
        return {
            "papers": np.log1p(usage.papers),
            "titled": _logit(usage.mean(uses.in_title, has_text, 3)),
            "whole": usage.mean(uses.whole > 0, np.ones(len(has_text))),
            "repeated": usage.mean(uses.count > 1, has_text, 2),
            "place": usage.mean(uses.first_sentence / np.maximum(sentences - 1, 1), in_body, 2),
            "onset": usage.mean(usage.time, usage.earliness, 0.01),
            "time": usage.mean(usage.time, np.ones(len(has_text)), 0.1),
            "termhood": usage.termhood.astype(np.float64),
            "single_word": np.array(["-" not in name for name in usage.ids], dtype=np.float64),
        } | {
            name: np.sqrt(values.astype(np.float64))
            for name, values in usage.phrasing.items()
            if name not in ("first", "second", "cue")
        }

    def joined_by(self, cue: str) -> csr_array:
        phrasing = self.usage.phrasing
        chosen = phrasing["cue"] == CLASSES[cue]
        pairs = Edges(phrasing["first"][chosen], phrasing["second"][chosen], np.ones(chosen.sum()))
        return pairs.matrix(self.usage.concepts)

    def features(self, pairs: Edges) -> Features:
        usage = self.usage
        nodes, places = np.unique(np.concatenate([pairs.source, pairs.target]), return_inverse=True)
        source, target = places[: len(pairs)], places[len(pairs) :]
        present = usage.matrix(np.ones(len(usage.focus)), nodes)
        about = csr_array(usage.matrix(usage.focus, nodes) @ present.T)
        room = usage.total(usage.focus * usage.room)
        chance = usage.papers * usage.usual_size / max(usage.papers.sum(), 1)
        forward = cells_at(about, source, target)
        backward = cells_at(about, target, source)
        features = {
            "mentions": np.log((forward + 0.01) / (room[pairs.source] + 1)),
            "mentioned": np.log((backward + 0.01) / (room[pairs.target] + 1)),
            "lift": np.log((forward + 0.3) / (room[pairs.source] * chance[pairs.target] + 0.3)),
        }
        for name, values in self.traits.items():
            features[f"prerequisite_{name}"] = values[pairs.target]
            features[f"concept_{name}"] = values[pairs.source]
        return features

    def candidates(self, concepts: Rows, each: int) -> Edges:
        usage = self.usage
        present = usage.matrix(np.ones(len(usage.focus)), concepts)
        pairs = Edges.of(csr_array(usage.matrix(usage.focus, concepts) @ present.T)).renumbered(concepts)
        room = usage.total(usage.focus * usage.room)
        chance = usage.papers * usage.usual_size / max(usage.papers.sum(), 1)
        lift = share(pairs.weight, room[pairs.source] * chance[pairs.target])
        common = usage.papers[pairs.target] >= np.maximum(2, usage.papers[pairs.source] / 5)
        return pairs.weighing(pairs.weight * np.log(np.maximum(lift, 1)) * common).strongest(each)
