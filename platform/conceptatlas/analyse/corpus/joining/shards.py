"""The shards' tables joined into one, with `row` turned into the corpus's `document`."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.store.artifact import Artifact, read_each


class ShardRows:
    """Which shard rows are alive, and their order by id."""

    def __init__(self, documents: Sequence[Artifact], dropped: Sequence[Sequence[str]]) -> None:
        ids = [shard.table("documents", ["id"])["id"].combine_chunks() for shard in documents]
        alive = np.concatenate(
            [
                ~np.asarray(pc.is_in(own, value_set=pa.array(gone, pa.string())))
                for own, gone in zip(ids, dropped, strict=True)
            ]
        )
        order = pc.sort_indices(pa.concat_arrays(ids)).to_numpy().astype(np.int64)
        self._starts = np.cumsum([0, *map(len, ids)])
        self._order = order[alive[order]]
        self._document_of = np.full(len(alive), -1, dtype=np.int32)
        self._document_of[self._order] = np.arange(len(self._order))

    def origins(self) -> pa.Table:
        shard = np.searchsorted(self._starts, self._order, side="right") - 1
        return pa.table(
            {"shard": shard.astype(np.int32), "row": (self._order - self._starts[shard]).astype(np.int32)}
        )

    def one_per_document(
        self, shards: Sequence[Artifact], name: str, columns: Sequence[str] | None = None
    ) -> pa.Table:
        return pa.concat_tables(read_each(shards, name, columns)).take(self._order).combine_chunks()

    def in_blocks(self, read: Callable[[int], pa.Table], size: int) -> Iterator[pa.Table]:
        """One row for each document, from a table for each shard's number. Only the shards in use are held."""
        origins = self.origins()
        shards, rows = (origins[name].to_numpy() for name in ("shard", "row"))
        last_document = np.zeros(len(self._starts), np.int64)
        np.maximum.at(last_document, shards, np.arange(len(shards)))
        held: dict[int, pa.Table] = {}
        for start in range(0, len(shards), size):
            block = slice(start, start + size)
            needed = np.unique(shards[block]).tolist()
            held |= {shard: read(shard) for shard in needed if shard not in held}
            parts = [held[shard].take(rows[block][shards[block] == shard]) for shard in needed]
            yield pa.concat_tables(parts).take(np.argsort(np.argsort(shards[block], kind="stable")))
            held = {shard: table for shard, table in held.items() if last_document[shard] >= block.stop}

    def many_per_document(self, shards: Sequence[Artifact], name: str, columns: Sequence[str]) -> pa.Table:
        """Sorted by document. Each document's rows keep their order."""
        tables = read_each(shards, name, ["row", *columns])
        rows = [table["row"].to_numpy() + start for table, start in zip(tables, self._starts, strict=False)]
        document = self._document_of[np.concatenate(rows)]
        joined = pa.concat_tables(table.select(columns) for table in tables).add_column(
            0, "document", [document]
        )
        if len(document) and document[0] >= 0 and (np.diff(document) >= 0).all():
            return joined
        order = np.argsort(document, kind="stable")
        return joined.take(order[document[order] >= 0])
