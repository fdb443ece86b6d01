"""A share of a publish: some blocks of nodes in one phase. Any number of workers write shares at once.

While the publish runs, each share has a node that counts its transactions. A transaction locks that node and
checks the count, so none is applied twice, whoever tries. A later publish deletes the nodes, which stops the
earlier one's workers with no lease to wait for.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import neo4j
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_graphdb import parts
from conceptatlas_graphdb.neo4j import writing
from conceptatlas_graphdb.neo4j.connection import Neo4jConnection
from conceptatlas_graphdb.neo4j.difference import difference
from conceptatlas_graphdb.neo4j.marker import MARKER_LABEL
from conceptatlas_graphdb.neo4j.publish_plan import Phase, statements_of, tables_in, transactions
from conceptatlas_graphdb.neo4j.statements import Statement
from conceptatlas_graphdb.neo4j.tables import StoredParts
from conceptatlas_graphdb.parts import GraphParts, all_ids, in_blocks
from conceptatlas_graphdb.schema import NODES

# Larger transactions outgrow the processor's caches, and cost the server more for each row.
BATCH_ROWS = 5_000
_MATCH_SHARE = f"MATCH (s:{MARKER_LABEL} {{id: $id}})"

# A label, and either the number of one of the generation's blocks or the ids of nodes that it has lost.
Block = tuple[str, int | list[str]]


@dataclass(frozen=True)
class Share:
    """JSON carries it to a worker."""

    id: str
    phase: Phase
    blocks: Sequence[Block]
    remains: Sequence[str]


@dataclass(frozen=True)
class Outcome:
    # Rows that were written or deleted.
    written: int
    # By table, the rows that the database now holds of this share.
    held: Mapping[str, int]


def blocks_of(new: GraphParts, old: GraphParts) -> Iterator[tuple[Block, int]]:
    """Each with its number of nodes."""
    for label in NODES:
        yield from (((label, number), len(ids)) for number, ids in enumerate(new.blocks(label)))
        before = all_ids(old, label)
        for lost in in_blocks(label, before.filter(pc.invert(pc.is_in(before, all_ids(new, label))))):
            yield (label, lost.to_pylist()), len(lost)


def shared_out(phase: Phase, blocks: Sequence[tuple[Block, int]]) -> list[list[Block]]:
    """The blocks that the phase has work for, with small ones put together."""
    most = parts.BLOCK_DOCUMENTS if phase == "documents" else parts.BLOCK_NODES
    groups: list[list[Block]] = []
    room = 0
    for (label, which), size in blocks:
        if tables_in(phase, label, isinstance(which, list)):
            if size > room:
                groups.append([])
                room = most
            groups[-1].append((label, which))
            room -= size
    return groups


def write_share(
    connection: Neo4jConnection, share: Share, new: GraphParts, old: GraphParts | None
) -> Outcome:
    """`old` is what the database held when the publish began. Without it, the database is read."""
    wanted = _rows(share, new, new)
    while True:
        # A known difference falls into the same transactions at every try. One that is read holds what is left.
        done = 0 if old else writing.write(connection, partial(_lock, connection, share))
        held = _rows(share, new, old or StoredParts(connection, writing.PATIENCE_SECONDS))
        changes = difference(held, wanted)
        batches = transactions(share.phase, statements_of(share.phase, changes, share.remains), BATCH_ROWS)
        for number, batch in enumerate(batches, done + 1):
            if not writing.write(connection, partial(_commit, connection, share, number, batch)) and not old:
                break
        else:
            written = sum(len(statement.rows) for statement in statements_of(share.phase, changes, ()))
            # The first phase reads shared edges only to remove some.
            counted = [key for key in wanted if share.phase != "nodes" or key in NODES]
            return Outcome(written, {key: len(wanted[key]) for key in counted})


def _rows(share: Share, new: GraphParts, graph: GraphParts) -> dict[str, pa.Table]:
    pieces: dict[str, list[pa.Table]] = {}
    for label, which in share.blocks:
        ids = pa.array(which, pa.string()) if isinstance(which, list) else new.blocks(label)[which]
        for key, table in graph.rows(ids, tables_in(share.phase, label, isinstance(which, list))).items():
            pieces.setdefault(key, []).append(table)
    return {key: pa.concat_tables(tables) for key, tables in pieces.items()}


def _lock(connection: Neo4jConnection, share: Share, transaction: neo4j.Transaction) -> int:
    """The number of the share's transactions that have been applied."""
    (done,) = transaction.run(f"{_MATCH_SHARE} SET s.id = $id RETURN s.done", id=share.id).single() or [None]
    if done is None:
        raise writing.taken_over(connection)
    return int(done)


def _commit(
    connection: Neo4jConnection,
    share: Share,
    number: int,
    statements: Sequence[Statement],
    transaction: neo4j.Transaction,
) -> bool:
    """False if another try got there first."""
    if _lock(connection, share, transaction) >= number:
        return False
    writing.apply(transaction, statements)
    transaction.run(f"{_MATCH_SHARE} SET s.done = $number", id=share.id, number=number).consume()
    return True
