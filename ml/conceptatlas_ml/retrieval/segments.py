"""Stored lists with a small change laid over them. They stay in their files, which all processes share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.postings import Entries, Lists, Rows, Scores


class WithKeys(Lists):
    """With the lists of `new` as those of these keys, which are there already or come next."""

    def __init__(self, old: Lists, keys: Rows, new: Lists) -> None:
        self._old, self._new, self._places = old, new, places_in_segment(len(old), keys)

    def __len__(self) -> int:
        return len(self._places)

    def sizes(self, keys: Rows) -> Rows:
        places, sizes = self._places[keys], np.zeros(len(keys), np.int64)
        sizes[places < 0] = self._old.sizes(keys[places < 0])
        sizes[places >= 0] = self._new.sizes(places[places >= 0])
        return sizes

    def of(self, key: int) -> tuple[Rows, Scores]:
        place = self._places[key]
        return self._old.of(key) if place < 0 else self._new.of(place)

    def entries(self, keys: Rows) -> Entries:
        places = self._places[keys]
        if not len(new := np.flatnonzero(places >= 0)):
            return self._old.entries(keys)
        old = np.flatnonzero(places < 0)
        return _joined(_owned(self._old.entries(keys[old]), old), _owned(self._new.entries(places[new]), new))


class WithMembers(Lists):
    """With these members wherever `new` has their places, and nowhere else. There were `held` members."""

    def __init__(self, old: Lists, members: Rows, new: Lists, held: int) -> None:
        self._old, self._members, self._new = old.stored(), members, new
        self._is_replaced = places_in_segment(held, members) >= 0 if (members < held).any() else None
        self._sizes = np.diff(new.stored().starts)
        self._sizes[: len(old)] += np.diff(self._old.starts)
        if self._is_replaced is not None:
            self._sizes[: len(old)] -= self._old.counts_among(self._is_replaced)

    def __len__(self) -> int:
        return len(self._sizes)

    def sizes(self, keys: Rows) -> Rows:
        return self._sizes[keys].astype(np.int64)

    def of(self, key: int) -> tuple[Rows, Scores]:
        places, new_weights = self._new.of(key)
        members, weights = self._old.of(key) if key < len(self._old) else (places[:0], new_weights[:0])
        if self._is_replaced is not None:
            kept = ~self._is_replaced[members]
            members, weights = members[kept], weights[kept]
        if not len(places):
            return members, weights
        members, weights = np.append(members, self._members[places]), np.append(weights, new_weights)
        order = np.argsort(members, kind="stable")
        return members[order], weights[order]

    def entries(self, keys: Rows) -> Entries:
        known = np.flatnonzero(keys < len(self._old))
        old, new = self._old.entries(keys[known]), self._new.entries(keys)
        if len(known) < len(keys):
            old = _owned(old, known)
        if self._is_replaced is not None:
            kept = ~self._is_replaced[old.members]
            old = Entries(old.owners[kept], old.members[kept], old.weights[kept])
        return _joined(old, new._replace(members=self._members[new.members]))


def places_in_segment(held: int, rows: Rows) -> Rows:
    """For each of the `held` rows and those that come next, its place among these, or -1."""
    return with_rows(np.full(held, -1, np.int32), rows, np.arange(len(rows)))


def with_rows(values: NDArray[Any], rows: Rows, new: NDArray[Any]) -> NDArray[Any]:
    """With the new values in these rows, which are there already or come next."""
    longer = np.concatenate([values, new[rows >= len(values)].astype(values.dtype)])
    longer[rows] = new
    return longer


def _owned(entries: Entries, owners: Rows) -> Entries:
    return entries._replace(owners=owners[entries.owners])


def _joined(old: Entries, new: Entries) -> Entries:
    return Entries._make(map(np.append, old, new)) if len(new.owners) else old
