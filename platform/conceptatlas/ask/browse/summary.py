"""The size and span of an atlas."""

from dataclasses import dataclass

from conceptatlas.ask.browse.records import YearCount, records
from conceptatlas.store.snapshot import Snapshot


@dataclass(frozen=True)
class Contents:
    """`nodes` and `edges` are counts, by label and by type."""

    generation: int
    nodes: dict[str, int]
    edges: dict[str, int]
    years: list[YearCount]


def contents(snapshot: Snapshot) -> Contents:
    """Use it through `snapshot.load`."""
    return Contents(
        snapshot.generation.number,
        {row["label"]: row["count"] for row in snapshot.rows("node_counts")},
        {row["type"]: row["count"] for row in snapshot.rows("edge_counts")},
        records(YearCount, snapshot.rows("document_years")),
    )
