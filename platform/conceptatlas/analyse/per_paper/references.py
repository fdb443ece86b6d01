"""A shard's references, parsed."""

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.read.identity.citations import reference_tables
from conceptatlas.store.artifact import Outputs


def run(inputs: Inputs, settings: Settings) -> Outputs:
    references, cites = reference_tables(inputs.one("documents").table("documents", ["references"]))
    return {"references.parquet": references, "cites.parquet": cites}
