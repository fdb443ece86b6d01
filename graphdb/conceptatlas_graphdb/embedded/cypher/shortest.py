"""shortestPath and allShortestPaths. As on Neo4j, they give the shortest paths that meet the WHERE."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from conceptatlas_graphdb.embedded.cypher.comparing import UnfitValueError
from conceptatlas_graphdb.embedded.cypher.frames import Column, Frame, spread
from conceptatlas_graphdb.embedded.cypher.patterns import Hop, Sieve
from conceptatlas_graphdb.embedded.cypher.store import NODE_TABLES, Store
from conceptatlas_graphdb.embedded.cypher.walking import check_length, is_fresh, steps

_MOST_WALKS = 2_000_000
_UNREACHED = 2**30


@dataclass(frozen=True)
class ShortestPaths:
    store: Store
    hop: Hop
    # What every node of the path must pass.
    node_sieves: Sequence[Sieve]
    # From rows and their walks to the rows with their paths, less those that fail the other conditions.
    finish: Callable[[Frame, Column], Frame]
    has_conditions: bool

    def __call__(self, frame: Frame) -> Iterator[Frame]:
        left, right = frame.columns[self.hop.left], frame.columns[self.hop.right]
        assert self.hop.lengths
        if self.hop.lengths[0] and (left == right).any():
            raise UnfitValueError("A shortest path needs two different nodes. Add WHERE a <> b.")
        # One search serves all the rows that share an end.
        from_right = len(np.unique(right)) < len(np.unique(left))
        sources, targets = (right, left) if from_right else (left, right)
        usable = np.flatnonzero(self._passing(sources) & self._passing(targets))
        _, first = np.unique(sources[usable], return_index=True)
        for source in sources[usable[np.sort(first)]]:
            rows = usable[sources[usable] == source]
            yield from self._search(frame.take(rows), source, targets[rows], from_right)

    def _search(self, frame: Frame, source: int, targets: Column, from_right: bool) -> Iterator[Frame]:
        """Walks back from the targets: straight to the source, and by detours if no straight path will do."""
        assert self.hop.lengths
        most, wants_one = self.hop.lengths[1], self.hop.search == "shortest"
        back = self.hop.ways if from_right else [way.reversed() for way in self.hop.ways]
        distance = self._distances(source, targets, from_right)
        unsolved = distance(targets) < _UNREACHED
        for straight in (True, False):
            rows = np.flatnonzero(unsolved)
            walked, at = np.zeros((len(rows), 0), np.int64), targets[rows]
            while len(rows):
                check_length(walked.shape[1])
                home = at == source
                found = Frame(rows[home], frame.take(rows[home]).columns)
                found = self.finish(found, walked[home] if from_right else walked[home, ::-1])
                if wants_one:
                    found = found.take(np.unique(found.origin, return_index=True)[1])
                unsolved[found.origin] = False
                yield from Frame(frame.origin[found.origin], found.columns).batches()
                going = unsolved[rows]
                rows, walked, at = rows[going], walked[going], at[going]

                nodes, places = np.unique(at, return_inverse=True)
                which, step, reached = np.concatenate(
                    [np.zeros((3, 0), np.int64), *steps(self.store, self.hop, back, nodes)], 1
                )
                left_to_go = distance(nodes)[which] if straight else min(most - walked.shape[1], _UNREACHED)
                kept = distance(reached) < left_to_go
                counts = np.bincount(which[kept], minlength=len(nodes))
                starts = np.cumsum(counts) - counts
                counts = (counts.clip(max=1) if wants_one and not self.has_conditions else counts)[places]
                if counts.sum() > _MOST_WALKS:
                    raise UnfitValueError("There are too many paths to try. Bound them, as in -[*..4]->.")
                which, nth = np.concatenate([np.zeros((2, 0), np.int64), *spread(counts)], 1)
                step, reached = (each[kept][starts[places[which]] + nth] for each in (step, reached))
                fresh = is_fresh(step, walked[which])
                rows, walked, at = (
                    rows[which][fresh],
                    np.column_stack([walked[which], step])[fresh],
                    reached[fresh],
                )

    def _distances(self, source: int, targets: Column, from_right: bool) -> Callable[[Column], Column]:
        assert self.hop.lengths
        ways = [way.reversed() for way in self.hop.ways] if from_right else self.hop.ways
        distances = np.full(sum(map(self.store.size, NODE_TABLES)), _UNREACHED, np.int32)

        def distance(nodes: Column) -> Column:
            return distances[self.store.places(nodes)]

        frontier, length = np.array([source]), 0
        while len(frontier):
            distances[self.store.places(frontier)] = length
            length += 1
            if length > self.hop.lengths[1] or (
                not self.has_conditions and distance(targets).max() < _UNREACHED
            ):
                break
            found = [
                far[distance(far) == _UNREACHED] for _, _, far in steps(self.store, self.hop, ways, frontier)
            ]
            frontier = np.unique(np.concatenate([frontier[:0], *found]))
            frontier = frontier[self._passing(frontier)]
        return distance

    def _passing(self, nodes: Column) -> Column:
        kept = np.ones(len(nodes), bool)
        for passing in self.node_sieves:
            kept &= passing(nodes)
        return kept
