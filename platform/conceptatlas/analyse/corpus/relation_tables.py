"""What the relation stages share: the papers that count, and the tables that they write."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from conceptatlas.errors import InputError
from conceptatlas.store.artifact import Artifact
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values, runs
from conceptatlas_ml.dependencies.gordon.methods import METHODS

DEFAULT = "default"
# The least weight of a default edge. Below it, one is likelier wrong than right.
LIKELY = 0.5
# So many edges of each method are kept for a concept, to compare the methods.
COMPARED_EACH = 3
# What needs no more than an estimate takes a sample of so many papers, or of so many citations.
MOST_PAPERS, MOST_CITATIONS = 100_000, 2_000_000
_WIDEST_PART = 30_000
BY_ENDS = [("source", "ascending"), ("target", "ascending")]


def is_english(corpus: Corpus) -> Mask:
    return np.asarray(pc.fill_null(pc.equal(corpus.column("documents", "language"), "en"), False))


def sample_of(documents: Rows, seed: int = 0) -> Rows:
    return np.sort(np.random.default_rng(seed).permutation(documents)[:MOST_PAPERS])


def parts_of(corpus: Corpus, documents: Rows) -> Iterator[tuple[Rows, Corpus]]:
    """As `corpus.parts`, in bounded memory even for scattered rows, whose neighbours are read with them."""
    for run in runs(documents // _WIDEST_PART):
        yield from corpus.parts(documents[run])


def mixtures_of(corpus: Corpus) -> csr_array:
    return csr_array(vstack([part.matrix("mixtures", "weight") for _, part in corpus.parts()]))


def share_of_citations(corpus: Corpus) -> float:
    """The share of the papers whose references count."""
    return MOST_CITATIONS / max(corpus.layers.base_rows("citations"), MOST_CITATIONS)


def citations_of(corpus: Corpus, papers: Mask) -> csr_array:
    """Among these papers, numbered as in the corpus."""
    citing = papers & (np.random.default_rng(0).random(len(papers)) < share_of_citations(corpus))
    found = []
    for rows, part in parts_of(corpus, np.flatnonzero(citing)):
        source, target = (each.to_numpy() for each in part.table("citations", ["source", "target"]))
        cited = Edges(rows[source].astype(np.int32), target, np.ones(len(source), np.float32))
        found.append(cited.take(papers[target]))
    return Edges.joined(found).matrix(len(papers))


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
    return pa.table(columns).sort_by(BY_ENDS)


def edges_of(table: pa.Table) -> Edges:
    return Edges(*(table[name].to_numpy() for name in ("source", "target", "weight")))


def read_edges(relations: Artifact, name: str) -> Edges:
    return edges_of(relations.table(name, ["source", "target", "weight"]))


def candidate_table(by_method: Mapping[str, Edges], each: int) -> pa.Table:
    best = {name: edges.strongest(each) for name, edges in by_method.items()}
    return pa.concat_tables(edge_table(edges, method=[name] * len(edges)) for name, edges in best.items())


def level_table(levels: Values) -> pa.Table:
    return pa.table({"level": pa.array(levels, pa.float64())})
