"""What the two relation stages share: the papers that count, and the tables that they write."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from conceptatlas.analyse.corpus.concept_usage import is_english
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Rows, Values
from conceptatlas_ml.dependencies.gordon.methods import METHODS

DEFAULT = "default"


def english_documents(corpus: Corpus) -> Rows:
    return np.flatnonzero(is_english(corpus))


def citations_among(corpus: Corpus, documents: Rows) -> csr_array:
    cited = corpus.array("citations", "source"), corpus.array("citations", "target")
    return Edges(*cited, np.ones(len(cited[0]))).matrix(corpus.summary["documents"])[documents][:, documents]


def usable_method(asked: str, citations: csr_array, nodes: str) -> tuple[str, list[str]]:
    """The method that will give `DEPENDS_ON`, and a warning if it is not the one asked for."""
    if asked != DEFAULT and METHODS[asked].needs_citations and citations.nnz == 0:
        return DEFAULT, [
            f"The method {asked} needs citations between the papers, and there are none, "
            f"so dependencies between {nodes} come from the default method."
        ]
    return asked, []


def edge_table(edges: Edges, **texts: Sequence[str]) -> pa.Table:
    columns = {
        "source": pa.array(edges.source, pa.int32()),
        "target": pa.array(edges.target, pa.int32()),
        "weight": pa.array(edges.rounded().weight, pa.float64()),
    }
    columns |= {name: pa.array(values, pa.string()) for name, values in texts.items()}
    return pa.table(columns).sort_by([("source", "ascending"), ("target", "ascending")])


def read_edges(relations: Artifact, name: str) -> Edges:
    return Edges(*(column.to_numpy() for column in relations.table(name, ["source", "target", "weight"])))


def candidate_table(by_method: Mapping[str, Edges]) -> pa.Table:
    return pa.concat_tables(
        edge_table(edges, method=[name] * len(edges)) for name, edges in by_method.items()
    )


def level_table(levels: Values) -> pa.Table:
    return pa.table({"level": pa.array(levels, pa.float64())})
