"""One shard's live papers as the corpus wants them: with numbers for its concepts, and the counts of each."""

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.corpus.joining.concepts import Found
from conceptatlas.analyse.corpus.joining.shards import Shards, live_rows
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs


def run(inputs: Inputs, settings: Settings) -> Outputs:
    live = live_rows(inputs, 0, settings["dropped"][0])
    shard = Shards(inputs, {0: live}, np.arange(len(live)))
    found = Found.of(shard)
    tables = {**found.tables, "ids": pa.table({"id": found.ids}), "described": shard.described()}
    tables["mentions"] = tables["mentions"].drop_columns(["termhood", "kind"])
    return {f"{name}.parquet": table for name, table in tables.items()} | {
        "traits.safetensors": vars(found.traits())
    }
