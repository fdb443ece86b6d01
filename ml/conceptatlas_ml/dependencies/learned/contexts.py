"""The terms that papers about a concept use more than other papers do. Prerequisites are sought among them."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import (
    Edges,
    Rows,
    Values,
    distributions,
    largest_in_rows,
    ranks_within,
)
from conceptatlas_ml.dependencies.learned.usage import Usage

MOST_CONTEXT_TERMS = 10_000
PROFILE_SIZE = 20
_CLOSEST_TERMS = 6
# A term that gets less than this share of a concept's papers, or hardly more than by chance, is noise.
_LEAST_RATE = 0.01
_LEAST_LIFT = 1.2


class Contexts:
    def __init__(self, usage: Usage, concepts: Rows) -> None:
        self._usage, self.concepts = usage, concepts

    @cached_property
    def associations(self) -> Edges:
        """The weight grows with how often the two meet, and with how far that is above chance."""
        usage = self._usage
        terms = usage.main_concepts()[:MOST_CONTEXT_TERMS]
        terms = terms[usage.papers[terms] > 1]
        met = (usage.matrix(usage.focus, self.concepts) @ csr_array(usage.presence[terms].T)).tocoo()
        room = usage.focused_room[self.concepts].astype(np.float32)[met.row]
        lift = met.data / (room * usage.chance[terms].astype(np.float32)[met.col])
        kept = np.flatnonzero((lift > _LEAST_LIFT) & (met.data > _LEAST_RATE * room))
        weight: Values = met.data[kept] * np.log(lift[kept])
        found = Edges(self.concepts[met.row[kept]], terms[met.col[kept]], weight)
        return found.take(found.source != found.target)

    @cached_property
    def ranks(self) -> Rows:
        """Each association's place among those of its concept."""
        return ranks_within(self.associations.source, self.associations.weight)

    @cached_property
    def profiles(self) -> csr_array:
        """Concepts by their most telling terms: what a topic's top phrases are to a topic."""
        best = self.associations.take(self.ranks < PROFILE_SIZE)
        return best.weighing(np.sqrt(best.weight)).matrix(self._usage.concepts)

    @cached_property
    def closest(self) -> csr_array:
        """Concepts by their few closest terms. A row sums to 1."""
        return distributions(largest_in_rows(self.profiles, _CLOSEST_TERMS))
