"""What the two relation stages share: the papers that count, and the tables that they write."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from scipy.sparse import csr_array

from conceptatlas.analyse.corpus.concept_usage import citations_of, is_english
from conceptatlas.errors import InputError
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Rows, Values
from conceptatlas_ml.dependencies.gordon.methods import METHODS

DEFAULT = "default"
# The least weight of a default edge. Below it, one is likelier wrong than right.
LIKELY = 0.5


def english_documents(corpus: Corpus) -> Rows:
    return np.flatnonzero(is_english(corpus))


def citations_among(corpus: Corpus, documents: Rows) -> csr_array:
    return csr_array(citations_of(corpus, is_english(corpus))[documents][:, documents], dtype=np.float64)


def check_method(method: str, citations: csr_array) -> None:
    if method != DEFAULT and METHODS[method].needs_citations and citations.nnz == 0:
        raise InputError(
            f"The dependency method {method} needs citations between the papers, and there would be none. "
            "Add citations, or run `conceptatlas build --dependency-method default`."
        )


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
