"""Reads the patterns of one MATCH into nodes, the hops between them, and conditions."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

import numpy as np

from conceptatlas_graphdb.embedded.cypher.expressions import condition
from conceptatlas_graphdb.embedded.cypher.frames import Column, Frame
from conceptatlas_graphdb.embedded.cypher.parsing import Tree
from conceptatlas_graphdb.embedded.cypher.scope import Scope
from conceptatlas_graphdb.embedded.cypher.store import NODE_TABLES, RELATIONSHIP_TABLES, Tables, Way
from conceptatlas_graphdb.embedded.cypher.subqueries import HIDDEN

# Which of some nodes or relationships pass.
Sieve = Callable[[Column], Column]


@dataclass
class Hop:
    """One relationship of a pattern, or a run of them."""

    name: str
    left: str
    right: str
    # From left to right.
    ways: list[Way]
    tree: Tree
    # The least and the most relationships of a run.
    lengths: tuple[int, float] | None
    # `shortest`, `all_shortest`, or another kind of tree.
    search: str
    sieves: list[Sieve] = field(default_factory=list)

    @property
    def column(self) -> str:
        """Holds its relationships as a matrix, from left to right."""
        return f"{HIDDEN}hop {self.name}"

    @property
    def is_shortest(self) -> bool:
        return self.search in ("shortest", "all_shortest")

    def may_share_with(self, other: "Hop") -> bool:
        return other is not self and bool(
            {way.table for way in self.ways} & {way.table for way in other.ways}
        )


class Pattern:
    def __init__(self, clause: Tree, scope: Scope) -> None:
        self._scope = scope
        self.nodes: dict[str, Tables] = {}
        self.hops: list[Hop] = []
        # Each named path's first node and hops.
        self.paths: dict[str, tuple[str, list[Hop]]] = {}
        self.conditions: list[Tree] = []
        self.declared: dict[str, Tables | None] = {}
        for pattern in clause.all("pattern"):
            self._add_chain(pattern)
        for where in clause.all("where"):
            self.conditions += _conjuncts(where.parts[0])
        self._check_mixtures(clause)
        self._counts_repeats = not clause.find("distinct")
        self._narrow()

    def needs_only_ends(self, hop: Hop) -> bool:
        """Whether nothing depends on which walks join a run's ends, or on how many do."""
        is_seen = not hop.name.startswith(HIDDEN) or any(hop in hops for _, hops in self.paths.values())
        is_plain = hop.lengths is not None and hop.lengths[0] <= 1 and hop.lengths[1] > 1
        return is_plain and not (self._counts_repeats or is_seen or any(map(hop.may_share_with, self.hops)))

    def _add_chain(self, pattern: Tree) -> None:
        chain, known = pattern.parts[-1], len(self.hops)
        nodes = [self._add_node(node) for node in chain.all("node")]
        for at, part in enumerate(chain.parts):
            if part.kind == "relationship":
                left, right = nodes[len(self.hops) - known :][:2]
                repeats = chain.parts[at + 1] if chain.parts[at + 1].kind == "repeats" else None
                self._add_hop(part, left, right, repeats, chain.kind)
        if path := pattern.find("variable"):
            self._declare(path.text, None, path)
            self.paths[path.text] = nodes[0], self.hops[known:]

    def _add_node(self, node: Tree) -> str:
        name, tables = self._name(node), self._tables(node, NODE_TABLES)
        if name not in self.nodes:
            if name not in self._scope.variables:
                self._declare(name, tables, node)
            elif not (self._scope.variables[name] or NODE_TABLES) <= NODE_TABLES:
                raise self._scope.error(f"{name} is not a node.", node)
        self.nodes[name] = self.nodes.get(name, tables) & tables
        if name in self.declared:
            self.declared[name] = self.nodes[name]
        self.conditions += _own_conditions(node, name)
        return name

    def _add_hop(self, tree: Tree, left: str, right: str, repeats: Tree | None, search: str) -> None:
        name, tables = self._name(tree), self._tables(tree, RELATIONSHIP_TABLES)
        forwards, backwards = tree.find("right") is not None, tree.find("left") is not None
        directions = [False, True] if forwards == backwards else [backwards]
        ways = [Way(table, direction) for table in sorted(tables) for direction in directions]
        run = repeats or tree.find("hops")
        hop = Hop(name, left, right, ways, tree, self._lengths(run) if run else None, search)
        self._declare(name, None if run else tables, tree)
        self.hops.append(hop)
        if not run:
            self.conditions += _own_conditions(tree, name)
        elif tree.find("hops") and (tree.find("where") or any(part.find("no_label") for part in tree.parts)):
            raise self._scope.error("A relationship with a * takes neither WHERE nor !.", tree)
        else:
            hop.sieves = [sieve(own, name, tables, self._scope) for own in _own_conditions(tree, name)]

    def _lengths(self, run: Tree) -> tuple[int, float]:
        given = {part.kind: int(part.parts[0].text) for part in run.all("least", "most", "exactly")}
        least = given.get("exactly", given.get("least", int(run.kind == "hops" or bool(run.find("plus")))))
        most = given.get("exactly", given.get("most", math.inf))
        if most < max(least, run.kind == "repeats"):
            raise self._scope.error("No path can have this length.", run)
        return least, most

    def _name(self, tree: Tree) -> str:
        variable = tree.find("variable")
        return variable.text if variable else f"{HIDDEN}{tree.start}"

    def _tables(self, tree: Tree, among: Tables) -> Tables:
        labels = tree.find("labels")
        return self._scope.labelled(labels.parts[0], among) if labels else among

    def _declare(self, name: str, tables: Tables | None, tree: Tree) -> None:
        if name in self.declared or name in self._scope.variables:
            raise self._scope.error(
                f"Here only a node's variable can be matched again, and not {name}.", tree
            )
        self.declared[name] = tables

    def _check_mixtures(self, clause: Tree) -> None:
        chains = [pattern.parts[-1] for pattern in clause.all("pattern")]
        starred = any(hop.tree.find("hops") for hop in self.hops)
        if starred and any(chain.find("repeats") for chain in chains):
            raise self._scope.error("One MATCH cannot have both -[*1..2]-> and -[]->{1,2}.", clause)
        for hop in self.hops:
            if not hop.is_shortest:
                continue
            if hop.lengths is None or hop.lengths[0] > 1 or hop.sieves:
                raise self._scope.error(
                    "Write a shortest path as -[:TYPE*..6]-, with a WHERE after it.", hop.tree
                )
            if any(
                hop.may_share_with(other) or (other.is_shortest and other is not hop) for other in self.hops
            ):
                raise self._scope.error("Give this shortest path a MATCH of its own.", hop.tree)

    def _narrow(self) -> None:
        """Leave out the tables that the schema rules out, so that they are never read."""
        for hop in [*self.hops, *reversed(self.hops)]:
            if hop.lengths is None:
                hop.ways = [
                    way
                    for way in hop.ways
                    if way.near in self.nodes[hop.left] and way.far in self.nodes[hop.right]
                ]
                self.nodes[hop.left] &= {way.near for way in hop.ways}
                self.nodes[hop.right] &= {way.far for way in hop.ways}


def sieve(tree: Tree, name: str, tables: Tables | None, scope: Scope) -> Sieve:
    """A condition on one node or relationship, which is asked once however often that comes."""
    if outer := (tree.variables() - {name}) & set(scope.variables):
        raise scope.error(f"Here a condition on each step of a path cannot use {min(outer)}.", tree)
    holds = condition(tree, scope.only([]).plus({name: tables}))

    def passing(elements: Column) -> Column:
        distinct, places = np.unique(elements, return_inverse=True)
        truths = [
            holds(batch).astype(bool) for batch in Frame.starting(len(distinct), {name: distinct}).batches()
        ]
        return np.concatenate([np.zeros(0, bool), *truths])[places]

    return passing


def _own_conditions(tree: Tree, name: str) -> Iterator[Tree]:
    for entry in (entry for properties in tree.all("map") for entry in properties.parts):
        key, value = entry.parts
        stored = Tree("property", (Tree("variable", text=name), key), start=key.start)
        yield Tree(
            "comparison", (stored, Tree("comparator", text="=", start=key.start), value), start=key.start
        )
    for where in tree.all("where"):
        yield from _conjuncts(where.parts[0])


def _conjuncts(tree: Tree) -> list[Tree]:
    return [each for part in tree.parts for each in _conjuncts(part)] if tree.kind == "and" else [tree]
