"""The terms that papers about a concept use more than other papers do. Prerequisites are sought among them."""

from functools import cached_property

import numpy as np
from scipy.sparse import coo_array, csr_array

from conceptatlas_ml.dependencies.edges import Edges, Rows, Values, ranks_within
from conceptatlas_ml.dependencies.learned.usage import Usage

MOST_CONTEXT_TERMS = 10_000
PROFILE_SIZE = 20
_COMPANY_TERMS = 3000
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
        terms = usage.main_concepts(MOST_CONTEXT_TERMS)
        terms = terms[usage.papers[terms] > 1]
        met = self._meetings(usage.focus, terms)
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
    def company(self) -> csr_array:
        """Concepts by the common terms, with positive pointwise mutual information."""
        usage = self._usage
        terms = usage.main_concepts(_COMPANY_TERMS)
        focus = usage.focus + 0.1
        met = self._meetings(focus, terms)
        source, target = self.concepts[met.row], terms[met.col]
        expected = usage.total(focus * usage.room)[source] * usage.chance[target]
        found = Edges(source, target, np.log((met.data + 0.2) / (expected + 0.2)))
        return found.take(found.weight > 0).matrix(usage.concepts)

    def _meetings(self, weights: Values, terms: Rows) -> coo_array:
        present = csr_array(self._usage.presence[terms].T)
        return (self._usage.matrix(weights, self.concepts) @ present).tocoo()
