"""What several per-shard stages read."""

from functools import lru_cache

from conceptatlas.store.artifact import Artifact
from conceptatlas.store.documents import running_text
from conceptatlas_ml.phrases.lexicon import Lexicon


def texts_of(documents: Artifact) -> list[str]:
    columns = documents.table("documents", ["title", "abstract", "text"]).to_pydict()
    return list(map(running_text, columns["title"], columns["abstract"], columns["text"]))


@lru_cache(maxsize=1)
def load_lexicon(artifact: Artifact) -> Lexicon:
    return Lexicon.from_tables(artifact.tables())
