"""What textbooks say of two concepts: which they teach first, and whether the lesson on one draws on the other."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges, Rows, Values, distributions, ranks_within, row_products
from conceptatlas_ml.dependencies.learned.meetings import Meetings
from conceptatlas_ml.dependencies.learned.model import Features
from conceptatlas_ml.dependencies.learned.usage import Usage, Uses

# A book teaches a concept in the first lesson that dwells on it this much, against the one that does most.
_TEACHES = 0.6
# Of two concepts this share of a book apart, one clearly comes first.
_APART = 0.02


class Books:
    def __init__(self, usage: Usage, uses: Uses, book: Rows, position: Values) -> None:
        """`uses` are those of the lessons, uncut. `book` and `position` go with the documents."""
        self._usage, self.uses = usage, uses
        lessons = np.unique(uses.document)
        place, sizes = np.zeros(len(book)), np.bincount(book[lessons])
        place[lessons] = ranks_within(book[lessons], position[lessons].max(initial=0) - position[lessons])
        within = uses.first_sentence / usage.sentences[uses.document]
        # For each use: where it begins in its book, and how far the lesson dwells on the concept. Both end at 1.
        self._place = (place[uses.document] + within) / sizes[book[uses.document]]
        weight = (uses.whole + 0.3 * (uses.count - uses.whole)) * (1 + 2 * uses.in_title)
        self._depth = weight / (weight + 8)

        # An entry is a concept in a book.
        keys = book[uses.document].astype(np.int64) * usage.concepts + uses.concept
        entries, entry = np.unique(keys, return_inverse=True)
        self._book, self._concept = np.divmod(entries, usage.concepts)
        self._deepest = np.zeros(len(entries))
        np.maximum.at(self._deepest, entry, self._depth)

        def earliest(lateness: Values) -> Rows:
            order = np.lexsort((lateness, entry))
            return order[np.searchsorted(entry[order], np.arange(len(entries)))]

        self._named = earliest(self._place)
        self._taught = earliest(self._place + (self._depth < _TEACHES * self._deepest[entry]))

    def _matrix(self, values: Values, chosen: Rows | slice = slice(None)) -> csr_array:
        cells = (self.uses.concept[chosen], self.uses.document[chosen])
        return csr_array((values[chosen], cells), shape=(self._usage.concepts, len(self._usage.years)))

    @cached_property
    def depths(self) -> csr_array:
        """Concepts by lessons."""
        return self._matrix(self._depth)

    @cached_property
    def homes(self) -> csr_array:
        """The same, for the lesson in each book that teaches the concept."""
        return self._matrix(self._depth, self._taught)

    @cached_property
    def traits(self) -> Features:
        def mean(values: Values) -> Values:
            sums = (
                np.bincount(self._concept, self._deepest * each, self._usage.concepts) for each in (values, 1)
            )
            return np.asarray(next(sums) / (next(sums) + 0.05))

        return {
            "taught": mean(self._deepest),
            "book_place": mean(self._place[self._named] - 0.5),
        }

    def features(self, pairs: Edges) -> Features:
        met = Meetings(pairs, self._book, self._concept, self._usage.concepts)
        weight = np.sqrt(self._deepest[met.source] * self._deepest[met.target])
        features = {}
        for name, use in (("named_later", self._named), ("taught_later", self._taught)):
            gap = self._place[use[met.source]] - self._place[use[met.target]]
            features[name] = met.total(weight * gap / (np.abs(gap) + _APART)) / (met.total(weight) + 0.05)
        taught = np.unique(met.pair)
        for name, (ours, theirs) in self._draws_on.items():
            features[name] = np.zeros(len(pairs))
            features[name][taught] = np.sqrt(row_products(ours, theirs, pairs.take(taught)))
        return features

    @cached_property
    def _draws_on(self) -> dict[str, tuple[csr_array, csr_array]]:
        return {
            "lesson_uses": (self.homes, self.depths),
            "lessons_use": (distributions(csr_array(self.depths.power(2))), self.depths),
            "lesson_refers": (csr_array(self.homes @ self._usage.citations), self.homes),
        }

    def in_order(self, pairs: Edges) -> tuple[Rows, Rows, Rows]:
        """The pairs of which a book teaches the target first, and its lessons on the source and on the target."""
        met = Meetings(pairs, self._book, self._concept, self._usage.concepts)
        ours, theirs = self._taught[met.source], self._taught[met.target]
        depth = np.minimum(self._depth[ours], self._depth[theirs])
        best = met.best(depth * (depth >= 0.4) * (self._place[theirs] < self._place[ours]))
        return met.pair[best], self.uses.document[ours[best]], self.uses.document[theirs[best]]
