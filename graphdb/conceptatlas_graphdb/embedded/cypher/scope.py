"""What is known at one place in a query while it is being translated."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from conceptatlas_graphdb.embedded.cypher.frames import Frame
from conceptatlas_graphdb.embedded.cypher.parsing import Tree
from conceptatlas_graphdb.embedded.cypher.store import NODE_TABLES, RELATIONSHIP_TABLES, TABLES, Store, Tables
from conceptatlas_graphdb.errors import QueryError
from conceptatlas_graphdb.graph import Parameters
from conceptatlas_graphdb.guard import near_names
from conceptatlas_graphdb.guard.query_text import QueryText

# Each variable, with the tables that it may come from if it is known to be a node or a relationship.
Variables: TypeAlias = Mapping[str, Tables | None]


@dataclass(frozen=True)
class Plan:
    """A translated query: from the rows for which it is started, to its own."""

    run: Callable[[Frame], Iterable[Frame]]
    variables: Variables


@dataclass(frozen=True)
class Scope:
    query: QueryText
    parameters: Parameters
    store: Store
    # Translates a query that stands inside an expression.
    subquery: Callable[[Tree, "Scope"], Plan]
    # What EXPLAIN shows.
    account: list[str] = field(default_factory=list)
    variables: Variables = field(default_factory=dict)
    # The variables of an outer query, which outlast any WITH.
    imported: frozenset[str] = frozenset()
    # Expressions whose values are in a column already.
    computed: Mapping[Tree, str] = field(default_factory=dict)
    # The variables that DISTINCT or an aggregate has just put out of reach.
    lost: frozenset[str] = frozenset()

    def plus(self, variables: Variables) -> "Scope":
        computed = {
            tree: name for tree, name in self.computed.items() if not tree.variables() & set(variables)
        }
        return replace(self, variables={**self.variables, **variables}, computed=computed)

    def only(self, names: Iterable[str]) -> "Scope":
        variables = {name: self.variables[name] for name in names}
        return replace(self, variables=variables, imported=frozenset(), computed={}, lost=frozenset())

    def error(self, message: str, tree: Tree) -> QueryError:
        return self.query.error(message, tree.start)

    def check_new(self, name: str, tree: Tree) -> None:
        if name in self.variables:
            raise self.error(f"The variable {name} is declared already.", tree)

    def check_property(self, name: Tree, tables: Tables | None) -> None:
        """It would be null in every row, which is never what was meant."""
        if tables and not any(name.text in TABLES[table].properties for table in tables):
            owners = {TABLES[table].name for table in tables}
            owner = owners.pop() if len(owners) == 1 else None
            if owner or name.text not in near_names.ALL_PROPERTIES:
                raise self.error(near_names.unknown_property(name.text, owner), name)

    def labelled(self, test: Tree, among: Tables) -> Tables:
        """Those of the tables that pass a test such as :Topic|Concept."""
        for name in test.parts:
            if not any(TABLES[table].name == name.text for table in among):
                unknown = (
                    near_names.unknown_type if among == RELATIONSHIP_TABLES else near_names.unknown_label
                )
                raise self.error(unknown(name.text), name)
        if test.kind == "every_label" and among != NODE_TABLES:
            raise self.error("A relationship has one type. For either of two, write :A|B.", test)
        names = {name.text for name in test.parts}
        if test.kind == "every_label" and len(names) > 1:
            return frozenset()
        return frozenset(
            table for table in among if (TABLES[table].name in names) != (test.kind == "no_label")
        )
