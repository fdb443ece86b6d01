"""The hashed keys by which a new record or a reference finds a shard's papers."""

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.read.identity.keys import index_of
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.documents import documents_from_table

_COLUMNS = ("id", "title", "abstract", "year", "authors", "venue", "url", "doi", "pages", "other_ids")


def run(inputs: Inputs, settings: Settings) -> Outputs:
    return {"keys.npy": index_of(documents_from_table(inputs.one("documents").table("documents", _COLUMNS)))}
