"""What textbooks say of two concepts: which they teach first, and whether the lesson on one draws on the other."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import (
    Edges,
    Rows,
    Values,
    cells_at,
    distributions,
    ranks_within,
    row_products,
)
from conceptatlas_ml.dependencies.learned.model import Features
from conceptatlas_ml.dependencies.learned.usage import Usage, Uses

# A book teaches a concept in the first lesson that dwells on it this much, against the one that does most.
_TEACHES = 0.6
# Of two concepts this share of a book apart, one clearly comes first.
_APART = 0.02


class Books:
    def __init__(self, usage: Usage, uses: Uses, book: Rows, position: Values) -> None:
        """`uses` are those of the lessons, uncut. `book` and `position` go with the documents."""
        self.uses, self._shape = uses, (len(usage.concepts), len(book))
        lessons = np.unique(uses.document)
        # Of all uses, the lessons' part.
        self.share = usage.lengths[lessons].sum() / max(usage.lengths.sum(), 1)
        place, sizes = np.zeros(len(book)), np.bincount(book[lessons])
        place[lessons] = ranks_within(book[lessons], position[lessons].max(initial=0) - position[lessons])
        within = uses.first_sentence / usage.papers.sentences[uses.document]
        # For each use: where it begins in its book, and how far the lesson dwells on the concept. Both end at 1.
        self._place = (place[uses.document] + within) / sizes[book[uses.document]]
        weight = (uses.whole + 0.3 * (uses.count - uses.whole)) * (1 + 2 * uses.in_title)
        self._depth = weight / (weight + 8)

        # An entry is a concept in a book.
        keys = book[uses.document].astype(np.int64) * len(usage.concepts) + uses.concept
        entries, entry = np.unique(keys, return_inverse=True)
        in_book, self._concept = np.divmod(entries, len(usage.concepts))
        # Concepts by books: the number of the entry, from 1.
        shape = len(usage.concepts), int(in_book.max(initial=0)) + 1
        self._entries = csr_array((np.arange(len(entries)) + 1, (self._concept, in_book)), shape=shape)
        self._deepest = np.zeros(len(entries))
        np.maximum.at(self._deepest, entry, self._depth)

        def earliest(lateness: Values) -> Rows:
            order = np.lexsort((lateness, entry))
            return order[np.searchsorted(entry[order], np.arange(len(entries)))]

        self._named = earliest(self._place)
        self._taught = earliest(self._place + (self._depth < _TEACHES * self._deepest[entry]))

    def _matrix(self, values: Values, chosen: Rows | slice = slice(None)) -> csr_array:
        cells = (self.uses.concept[chosen], self.uses.document[chosen])
        return csr_array((values[chosen], cells), shape=self._shape)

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
            sums = (np.bincount(self._concept, self._deepest * each, self._shape[0]) for each in (values, 1))
            return np.asarray(next(sums) / (next(sums) + 0.05), np.float32)

        return {
            "taught": mean(self._deepest),
            "book_place": mean(self._place[self._named] - 0.5),
        }

    def _shared(self, pairs: Edges) -> tuple[Rows, Rows, Rows]:
        """For each book that has both ends of a pair: the pair's number, and the two entries."""
        ours = self._entries[pairs.source].tocoo()
        theirs = cells_at(self._entries, pairs.target[ours.row], ours.col).astype(np.int64)
        return ours.row[theirs > 0], ours.data[theirs > 0] - 1, theirs[theirs > 0] - 1

    def features(self, pairs: Edges) -> Features:
        pair, ours, theirs = self._shared(pairs)
        weight = np.sqrt(self._deepest[ours] * self._deepest[theirs])
        features, total = {}, np.bincount(pair, weight, len(pairs)) + 0.05
        for name, use in (("named_later", self._named), ("taught_later", self._taught)):
            gap = self._place[use[ours]] - self._place[use[theirs]]
            features[name] = np.bincount(pair, weight * gap / (np.abs(gap) + _APART), len(pairs)) / total
        taught = np.unique(pair)
        for name, lessons in (("lesson_uses", self.homes), ("lessons_use", self._spread)):
            features[name] = np.zeros(len(pairs))
            features[name][taught] = np.sqrt(row_products(lessons, self.depths, pairs.take(taught)))
        return features

    @cached_property
    def _spread(self) -> csr_array:
        return distributions(csr_array(self.depths.power(2)))

    def drawn_on(self, concepts: Rows, terms: Rows) -> Edges:
        """How far the lessons on these concepts dwell on these terms."""
        cells = (self.homes[concepts] @ self.depths[terms].T).tocoo()
        found = Edges(concepts[cells.row], terms[cells.col], cells.data)
        return found.take(found.source != found.target)

    def in_order(self, pairs: Edges) -> tuple[Rows, Rows, Rows]:
        """The pairs of which a book teaches the target first, and its lessons on the source and on the target."""
        pair, *entries = self._shared(pairs)
        ours, theirs = (self._taught[each] for each in entries)
        depth = np.minimum(self._depth[ours], self._depth[theirs])
        depth *= (depth >= 0.4) * (self._place[theirs] < self._place[ours])
        best = (ranks_within(pair, depth) == 0) & (depth > 0)
        return pair[best], self.uses.document[ours[best]], self.uses.document[theirs[best]]
