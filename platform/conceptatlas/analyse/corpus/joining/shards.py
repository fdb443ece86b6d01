"""Some shards' tables joined, without the dropped documents, and with `row` turned into the corpus's `document`."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.task import Inputs
from conceptatlas.store.documents import DOCUMENT_SCHEMA, running_text
from conceptatlas.store.layers import Rows
from conceptatlas.store.parquet import as_arrow, as_numpy, in_one_piece


def live_rows(inputs: Inputs, shard: int, dropped: Sequence[str]) -> Rows:
    ids = inputs.each("documents")[shard].table("documents", ["id"])["id"].to_pylist()
    gone = set(dropped)
    return np.array([row for row, each in enumerate(ids) if each not in gone], np.int64)


class Shards:
    """`live` has the rows that count in each shard. `documents` numbers them, one shard after another."""

    def __init__(self, inputs: Inputs, live: dict[int, Rows], documents: Rows) -> None:
        self.inputs, self.live, self.in_shard_order = inputs, live, documents
        self._order = np.argsort(documents, kind="stable")
        self.documents = documents[self._order]
        self._numbers = np.split(documents, np.cumsum([len(rows) for rows in live.values()])[:-1])

    def one_per_document(self, stage: str, columns: Sequence[str]) -> pa.Table:
        tables = (
            self.inputs.each(stage)[shard].table(stage, columns).take(as_arrow(rows))
            for shard, rows in self.live.items()
        )
        return pa.concat_tables(tables).take(as_arrow(self._order))

    def many_per_document(self, stage: str, name: str, columns: Sequence[str]) -> pa.Table:
        """Sorted by document. Each document's rows keep their order."""
        tables, documents = [], []
        for (shard, live), numbers in zip(self.live.items(), self._numbers, strict=True):
            table = self.inputs.each(stage)[shard].table(name, ["row", *columns])
            rows = as_numpy(in_one_piece(table["row"]))
            number_of = np.full(max(live.max(initial=0), rows.max(initial=0)) + 1, -1)
            number_of[live] = numbers
            tables.append(table.select(columns))
            documents.append(number_of[rows])
        document = np.concatenate(documents)
        joined = pa.concat_tables(tables).add_column(0, "document", as_arrow(document))
        if (np.diff(document, prepend=0) >= 0).all():
            return joined
        order = np.argsort(document, kind="stable")
        return joined.take(as_arrow(order[document[order] >= 0]))

    def described(self) -> pa.Table:
        """The documents' fields, with their language and lengths in place of their texts."""
        given = self.one_per_document(
            "documents", [each for each in DOCUMENT_SCHEMA.names if each not in ("language", "references")]
        )
        parses = self.one_per_document("parses", ["language", "sentence_starts"])
        texts = zip(given["abstract"].to_pylist(), given["text"].to_pylist(), strict=True)
        lengths = np.array([len(running_text("", *own)) - 1 for own in texts], np.int64)
        return (
            given.drop_columns(["abstract", "text"])
            .append_column("language", parses["language"])
            .append_column("length", as_arrow(lengths))
            .append_column("sentences", pc.list_value_length(parses["sentence_starts"]))
        )

    def origins(self, first_shard: int = 0) -> pa.Table:
        """`first_shard` is the number that the first of the inputs has in the generation."""
        shards = np.repeat(list(self.live), [len(rows) for rows in self.live.values()]) + first_shard
        return (
            self.one_per_document("parses", ["sentence_starts", "sentence_ends"])
            .append_column("shard", as_arrow(shards[self._order]))
            .append_column("row", as_arrow(np.concatenate(list(self.live.values()))[self._order]))
        )
