"""Runs a publish's statements."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import neo4j
from neo4j.exceptions import ConstraintError, Neo4jError

from conceptatlas_graphdb.errors import GraphConflictError, GraphUnavailableError
from conceptatlas_graphdb.neo4j.connection import Neo4jConnection
from conceptatlas_graphdb.neo4j.statements import Statement, internal_ids
from conceptatlas_graphdb.schema import NODES

Result = TypeVar("Result")

# How long a publish waits for a server that has gone away. A restart takes less.
PATIENCE_SECONDS = 90.0


class ChangedByHandError(GraphConflictError):
    """The database does not hold what its marker says. Comparing with it mends that."""

    def __init__(self) -> None:
        super().__init__(
            "The atlas's nodes or edges were changed by hand in Neo4j. Publish again to restore them."
        )


def taken_over(connection: Neo4jConnection) -> GraphConflictError:
    return GraphConflictError(f"Another publish to {connection.address} has taken over from this one.")


def stopped(connection: Neo4jConnection, error: Neo4jError) -> GraphUnavailableError:
    return GraphUnavailableError(
        f"Neo4j at {connection.address} stopped the publish: {error.message}\nMend that, and publish again."
    )


def read(connection: Neo4jConnection, query: str, /, **parameters: Any) -> list[Any]:
    return connection.read(query, PATIENCE_SECONDS, **parameters)


def write(connection: Neo4jConnection, work: Callable[[neo4j.Transaction], Result]) -> Result:
    """In one transaction, which must be safe to repeat: the answer to a commit can be lost."""

    def in_transaction(session: neo4j.Session) -> Result:
        with session.begin_transaction() as transaction:
            return work(transaction)

    return connection.attempt(in_transaction, write=True, patience=PATIENCE_SECONDS)


def write_one(connection: Neo4jConnection, query: str, /, **parameters: Any) -> list[Any]:
    return write(connection, lambda transaction: transaction.run(query, parameters).values())


def remains_in(connection: Neo4jConnection) -> list[str]:
    """The labels and types under which a user's additions to removed nodes and edges are kept."""
    query = """
        CALL db.labels() YIELD label WHERE label STARTS WITH 'Removed' RETURN label AS name UNION ALL
        CALL db.relationshipTypes() YIELD relationshipType AS name WHERE name STARTS WITH 'REMOVED_' RETURN name"""
    return [name for (name,) in read(connection, query)]


def apply(transaction: neo4j.Transaction, statements: Iterable[Statement]) -> None:
    # Internal ids hold only within a transaction.
    found: dict[str, dict[str, int]] = {label: {} for label in NODES}

    def internal(label: str, ids: list[str]) -> list[int]:
        """With -1, which matches nothing, for a node that is missing."""
        known = found[label]
        if wanted := sorted(set(ids) - known.keys()):
            places, numbers = transaction.run(internal_ids(label), rows={"id": wanted}).single(strict=True)
            known.update(zip((wanted[place] for place in places), numbers, strict=True))
        return [known.get(node_id, -1) for node_id in ids]

    for statement in statements:
        columns = statement.rows.to_pydict()
        if statement.ends:
            columns["source"] = internal(statement.ends.source, columns["source"])
            columns["target"] = internal(statement.ends.target, columns["target"])
        try:
            written = transaction.run(statement.text, rows=columns).single(strict=True)[0]
        except ConstraintError:
            raise ChangedByHandError from None
        if statement.creates:
            found[statement.creates].update(zip(columns["id"], written, strict=True))
        elif written != len(statement.rows):
            raise ChangedByHandError
