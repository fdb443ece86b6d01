"""One shard's term counts, for BM25."""

from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.analyse.term_counts import counts_as_outputs
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.documents import running_text
from conceptatlas_ml.retrieval.bm25 import count_terms


def run(inputs: Inputs, settings: Settings) -> Outputs:
    documents = (
        inputs.one("documents").table("documents", ["title", "abstract", "text", "keywords"]).to_pylist()
    )
    titles = [document["title"] for document in documents]
    bodies = [
        " ".join([running_text("", document["abstract"], document["text"]), *document["keywords"]])
        for document in documents
    ]
    return counts_as_outputs(count_terms(titles, bodies))
