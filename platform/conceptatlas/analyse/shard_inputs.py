"""What several per-shard stages read."""

from functools import lru_cache

import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.store.artifact import Artifact
from conceptatlas.store.documents import running_text
from conceptatlas_ml.phrases.lexicon import Lexicon


def texts_of(documents: Artifact) -> list[str]:
    columns = documents.table("documents", ["title", "abstract", "text"]).to_pydict()
    return list(map(running_text, columns["title"], columns["abstract"], columns["text"]))


def dated_parses(parses: Artifact, documents: Artifact) -> pa.Table:
    """With each paper's year, by which a name's senses are told apart. A book's year says nothing of that."""
    given = documents.table("documents", ["year", "role"])
    years = pc.if_else(pc.equal(given["role"], "lesson"), None, given["year"])
    return parses.table("parses").append_column("year", years)


@lru_cache(maxsize=1)
def load_lexicon(artifact: Artifact) -> Lexicon:
    return Lexicon.from_tables(artifact.tables())
