"""Plans one MATCH: where to start, which hop comes next, and each condition as early as it can be asked."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain

import numpy as np

from conceptatlas_graphdb.embedded.cypher.comparing import Node, group_key
from conceptatlas_graphdb.embedded.cypher.expressions import RANDOM, condition, expression
from conceptatlas_graphdb.embedded.cypher.frames import (
    Column,
    Expression,
    Frame,
    Groups,
    column_of,
    elements_of,
    spread,
    values_of,
)
from conceptatlas_graphdb.embedded.cypher.parsing import Tree
from conceptatlas_graphdb.embedded.cypher.patterns import Hop, Pattern, Sieve, sieve
from conceptatlas_graphdb.embedded.cypher.reaching import reachable
from conceptatlas_graphdb.embedded.cypher.scope import Plan, Scope
from conceptatlas_graphdb.embedded.cypher.shortest import ShortestPaths
from conceptatlas_graphdb.embedded.cypher.store import TABLES, Tables, within
from conceptatlas_graphdb.embedded.cypher.subqueries import HIDDEN, SUBQUERIES
from conceptatlas_graphdb.embedded.cypher.walking import hop_columns, paths, walks

Move = Callable[[Frame], Iterable[Frame]]
# Look-ups by these are common, and find a node or a few, so their indexes are kept.
_KEYS = ("id", "name", "title")


def match(clause: Tree, scope: Scope) -> Plan:
    """The plan's variables are those that the clause adds. One that is marked `distinct` may drop repeats."""
    planner = _Planner(Pattern(clause, scope), scope)
    moves = planner.plan()
    added = {name: tables for name, tables in planner.pattern.declared.items() if not name.startswith(HIDDEN)}

    def run(frame: Frame) -> Iterator[Frame]:
        frames: Iterable[Frame] = [frame]
        for move in moves:
            frames = filter(len, chain.from_iterable(map(move, frames)))
        return (found.only([*frame.columns, *added]) for found in frames)

    return Plan(run, added)


class _Planner:
    def __init__(self, pattern: Pattern, scope: Scope) -> None:
        self.pattern = pattern
        self._scope = scope.plus(pattern.declared)
        self._store = scope.store
        self._bound = set(scope.variables)
        self._walked: list[Hop] = []
        # Those that hold a subquery cost most.
        self._waiting = sorted(
            pattern.conditions, key=lambda tree: any(p.kind in SUBQUERIES for p in tree.walk())
        )
        self._moves: list[Move] = []

    def plan(self) -> list[Move]:
        nodes = self.pattern.nodes
        for name in nodes:
            if name in self._bound:
                self._check_node(name)
        hops = [hop for hop in self.pattern.hops if not hop.is_shortest]
        while True:
            self._moves += self._filters(self._ready())
            if near := [hop for hop in hops if {hop.left, hop.right} & self._bound]:
                hops.remove(hop := min(near, key=self._hop_cost))
                self._walk(hop)
            elif unbound := [name for name in nodes if name not in self._bound]:
                self._scan(min(unbound, key=self._node_cost))
            else:
                break
        shortest = next((hop for hop in self.pattern.hops if hop.is_shortest), None)
        if shortest:
            self._find_shortest(shortest)
        else:
            self._moves += [self._add_paths, *self._filters(self._waiting)]
        return self._moves

    def _needs(self, tree: Tree) -> frozenset[str]:
        """What must be bound first. A throw of the dice waits for the whole match."""
        return tree.variables() & set(self._scope.variables) | ({HIDDEN} if RANDOM in tree.walk() else set())

    def _ready(self, only: str | None = None) -> list[Tree]:
        """Takes out the conditions that can be asked now, or those on one variable alone."""
        ready = [tree for tree in self._waiting if self._needs(tree) <= ({only} if only else self._bound)]
        self._waiting = [tree for tree in self._waiting if tree not in ready]
        return ready

    def _filters(self, trees: list[Tree]) -> list[Callable[[Frame], list[Frame]]]:
        def keeping(tree: Tree) -> Callable[[Frame], list[Frame]]:
            name, *others = self._needs(tree) or [HIDDEN]
            if not others and name in self.pattern.nodes:
                passing = self._sieve(tree, name)
                return lambda frame: [frame.take(passing(frame.columns[name]))]
            holds = condition(tree, self._scope)
            return lambda frame: [frame.take(holds(frame).astype(bool))]

        self._scope.account.extend(f"Filter on {self._spelt(*sorted(self._needs(tree)))}" for tree in trees)
        return [keeping(tree) for tree in trees]

    def _sieve(self, tree: Tree, name: str) -> Sieve:
        return sieve(tree, name, self._scope.variables[name], self._scope)

    def _look_ups(self, name: str) -> list[tuple[Tree, Tree]]:
        """The conditions that say: something of this node alone equals something that is known."""
        found = []
        for tree in self._waiting:
            if tree.kind == "comparison" and len(tree.parts) == 3 and tree.parts[1].text == "=":
                for own, other in (tree.parts[::2], tree.parts[::-2]):
                    useful = _is_key(own) or self._needs(other)
                    if useful and self._needs(own) == {name} and self._needs(other) <= self._bound:
                        found.append((own, other))
        return sorted(found, key=lambda sides: not _is_key(sides[0]))

    def _node_cost(self, name: str) -> float:
        look_ups = self._look_ups(name)
        own = [tree for tree in self._waiting if self._needs(tree) - self._bound == {name}]
        if any(_is_key(side) for side, _ in look_ups):
            return 1
        listed = any(
            tree.text == "in" and tree.kind == "operation" and _is_key(tree.parts[0]) for tree in own
        )
        return 10 if listed else sum(map(self._store.size, self.pattern.nodes[name])) / 100.0 ** len(own)

    def _hop_cost(self, hop: Hop) -> tuple[bool, float]:
        unbound = {hop.left, hop.right} - self._bound
        return hop.lengths is not None, sum(map(self._node_cost, unbound))

    def _check_node(self, name: str) -> None:
        def move(frame: Frame) -> list[Frame]:
            nodes = elements_of(frame.columns[name], Node)
            return [frame.plus({name: nodes}).take(within(nodes, self.pattern.nodes[name]))]

        self._moves.append(move)

    def _scan(self, name: str) -> None:
        tables, look_ups = self.pattern.nodes[name], self._look_ups(name)
        self._note("Look up" if look_ups else "Scan", name, tables)
        ranges = self._by_index(name, *look_ups[0]) if look_ups else self._by_scan(name)
        self._bound.add(name)

        def move(frame: Frame) -> Iterator[Frame]:
            nodes, starts, counts = ranges(frame)
            for rows, nth in spread(counts):
                yield frame.take(rows).plus({name: nodes[starts[rows] + nth]})

        self._moves.append(move)

    def _by_scan(self, name: str) -> Callable[[Frame], tuple[Column, Column, Column]]:
        sieves = [self._sieve(tree, name) for tree in self._ready(only=name)]

        @cache
        def nodes() -> Column:
            found = self._store.nodes(self.pattern.nodes[name])
            for passing in sieves:
                found = found[passing(found)]
            return found

        return lambda frame: (nodes(), np.zeros(len(frame), np.int64), np.full(len(frame), len(nodes())))

    def _by_index(
        self, name: str, own: Tree, other: Tree
    ) -> Callable[[Frame], tuple[Column, Column, Column]]:
        """The index only finds candidates. The condition still waits, and has the last word on nulls."""
        tables = self.pattern.nodes[name]
        key, wanted = expression(own, self._scope), expression(other, self._scope)

        @cache
        def index() -> "_Index":
            def make() -> _Index:
                return _Index(self._store.nodes(tables), name, key)

            return self._store.kept((tables, own.parts[1].text), make) if _is_key(own) else make()

        return lambda frame: index().find(values_of(wanted(frame)))

    def _walk(self, hop: Hop) -> None:
        backwards = hop.left not in self._bound
        near, far = (hop.right, hop.left) if backwards else (hop.left, hop.right)
        ways = [way.reversed() for way in hop.ways] if backwards else hop.ways
        closes, before = far in self._bound, [other for other in self._walked if hop.may_share_with(other)]
        self._note(f"From {self._spelt(near)} to", far, frozenset(way.table for way in ways))
        self._bound |= {far, hop.name}
        self._walked.append(hop)

        def move(frame: Frame) -> Iterator[Frame]:
            used = np.column_stack(
                [np.zeros((len(frame), 0), np.int64), *(frame.columns[h.column] for h in before)]
            )
            goals = frame.columns[far] if closes else None
            route = self._store, hop, ways, frame.columns[near], goals
            found = reachable(*route) if self.pattern.needs_only_ends(hop) else walks(*route, used)
            for rows, walked, reached in found:
                kept = within(reached, self.pattern.nodes[far])
                walked = walked[kept, ::-1] if backwards else walked[kept]
                added = hop_columns(hop, walked, not hop.name.startswith(HIDDEN))
                yield frame.take(rows[kept]).plus({far: reached[kept], **added})

        self._moves.append(move)

    def _add_paths(self, frame: Frame) -> list[Frame]:
        return [
            frame.plus({name: paths(self._store, frame, *path) for name, path in self.pattern.paths.items()})
        ]

    def _find_shortest(self, hop: Hop) -> None:
        """A condition on each of the path's nodes or relationships steers the search. The rest test its paths."""
        path = next((name for name, (_, hops) in self.pattern.paths.items() if hop in hops), "")
        sieves: dict[str, list[Sieve]] = {"nodes": [], "relationships": []}
        rest = []
        for tree in self._waiting:
            if not self._needs(tree) & {path, hop.name}:
                raise self._scope.error("Put this condition in a WITH after the shortest path.", tree)
            if each := _on_each(tree, path, hop.name):
                part, variable, test = each
                if not (test.variables() - {variable}) & set(self._scope.variables):
                    sieves[part].append(sieve(test, variable, None, self._scope))
                    continue
            rest.append(tree)
        self._note(
            f"Shortest paths from {self._spelt(hop.left)} to", hop.right, frozenset(w.table for w in hop.ways)
        )
        tests = [self._add_paths, *self._filters(rest)]

        def finish(frame: Frame, walked: Column) -> Frame:
            frame = frame.plus(hop_columns(hop, walked, named=True))
            for test in tests:
                [frame] = test(frame)
            return frame

        steered = replace(hop, sieves=sieves["relationships"])
        self._moves.append(ShortestPaths(self._store, steered, sieves["nodes"], finish, bool(rest)))

    def _note(self, action: str, name: str, tables: Tables) -> None:
        names = dict.fromkeys(TABLES[table].name for table in sorted(tables))
        self._scope.account.append(f"{action} {self._spelt(name)}: {', '.join(names) or 'nothing can match'}")

    def _spelt(self, *names: str) -> str:
        return ", ".join("()" if HIDDEN in name else f"({name})" for name in names) or "constants"


class _Index:
    """Nodes by the value of an expression."""

    def __init__(self, nodes: Column, name: str, key: Expression) -> None:
        groups = Groups()
        batches = Frame.starting(len(nodes), {name: nodes}).batches()
        numbers = np.concatenate(
            [nodes[:0], *(groups.add(column_of(values_of(key(each))))[0] for each in batches)]
        )
        self._numbers, self._nodes = groups.numbers, nodes[np.argsort(numbers, kind="stable")]
        # The last group is empty, for what is not found.
        self._counts = np.bincount(numbers, minlength=len(groups.numbers) + 1)
        self._starts = np.cumsum(self._counts) - self._counts

    def find(self, values: list[object]) -> tuple[Column, Column, Column]:
        numbers = [-1 if value is None else self._numbers.get(group_key(value), -1) for value in values]
        return self._nodes, self._starts[numbers], self._counts[numbers]


def _is_key(tree: Tree) -> bool:
    return tree.kind == "property" and tree.parts[0].kind == "variable" and tree.parts[1].text in _KEYS


def _on_each(tree: Tree, path: str, run: str) -> tuple[str, str, Tree] | None:
    """For all(x IN nodes(path) WHERE test) and its like: `nodes`, `x` and what must hold for each."""
    if tree.kind != "quantifier" or tree.parts[0].text not in ("all", "none"):
        return None
    how_many, variable, items, where = tree.parts
    test = where.parts[0] if how_many.text == "all" else Tree("not", where.parts, start=where.start)
    for part in ("nodes", "relationships"):
        if items == Tree("function", (Tree("function_name", text=part), Tree("variable", text=path))):
            return part, variable.text, test
    return ("relationships", variable.text, test) if items == Tree("variable", text=run) else None
