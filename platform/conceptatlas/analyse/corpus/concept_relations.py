"""Joins the blocks' edges between concepts, applies the user's edits, breaks cycles, and ranks concepts and papers."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.corpus.concept_cues import read_phrasing
from conceptatlas.analyse.corpus.relation_tables import (
    BY_ENDS,
    COMPARED_EACH,
    DEFAULT,
    candidate_table,
    edge_table,
    edges_of,
    level_table,
)
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Values, share
from conceptatlas_ml.dependencies.learned.between_concepts import MOST_RELATED, RELATED_EACH, narrower, settle
from conceptatlas_ml.dependencies.ordering import levels, percentiles

NO_REASON = "An edit to this atlas says so."


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus, terms = Corpus(inputs.one("corpus")), inputs.one("concept_terms")
    blocks, method, listed = (
        inputs.each("concept_pairs"),
        settings["method"],
        corpus.array("concepts", "listed"),
    )
    table = _joined(blocks if method == DEFAULT else [terms], "proposed")
    proposed = edges_of(table)
    required, stated = _edited(corpus, settings["required"])
    forbidden, _ = _edited(corpus, settings["forbidden"])
    learned, applied = settle(proposed, required, forbidden, len(listed))
    lost = len(required) - len(applied)
    kept = table.take(proposed.keys().searchsorted(learned.keys()))
    edited = edge_table(required.take(applied), reason=[stated[row] or NO_REASON for row in applied])
    chosen = pa.concat_tables(
        part.add_column(3, "method", pa.repeat(name, len(part)))
        for part, name in ((kept, method), (edited, "edit"))
    ).sort_by(BY_ENDS)

    own = pa.concat_tables(block.table("levels") for block in blocks).sort_by("concept")
    mass = listed * own["papers"].to_numpy() + 1e-9
    level = levels(edges_of(chosen), percentiles(own["level"].to_numpy(), mass), mass)
    compared = candidate_table({DEFAULT: edges_of(_joined(blocks, "compared"))}, COMPARED_EACH)
    broader = narrower(edges_of(_joined(blocks, "heads")), read_phrasing(terms)["example"], listed)
    return {
        "depends_on.parquet": chosen,
        "candidates.parquet": pa.concat_tables([compared, terms.table("candidates")]),
        "narrower_than.parquet": edge_table(broader),
        "levels.parquet": level_table(level),
        "document_levels.parquet": level_table(_document_levels(corpus, level)),
        "forbidden.parquet": edge_table(forbidden),
        "warnings.json": [f"{lost} of the edits' dependencies would close a cycle, and are left out."]
        * bool(lost),
    } | {
        f"{name}.parquet": edge_table(edges_of(_joined(blocks, name)).strongest(RELATED_EACH, MOST_RELATED))
        for name in ("similar_to", "correlated_with")
    }


def _joined(blocks: Sequence[Artifact], name: str) -> pa.Table:
    return pa.concat_tables(block.table(name) for block in blocks).sort_by(BY_ENDS)


def _edited(corpus: Corpus, entries: Sequence[Sequence[str]]) -> tuple[Edges, list[str]]:
    """The entries that join two listed concepts, and their reasons."""
    listed = corpus.array("concepts", "listed")
    reasons = {}
    for concept, prerequisite, *reason in entries:
        source, target = corpus.row_of("concepts", concept), corpus.row_of("concepts", prerequisite)
        if (
            source is not None
            and target is not None
            and source != target
            and listed[source]
            and listed[target]
        ):
            reasons[source, target] = "".join(reason)
    sources, targets = np.array(list(reasons), dtype=np.int64).reshape(-1, 2).T
    return Edges(sources, targets, np.ones(len(reasons))), list(reasons.values())


def _document_levels(corpus: Corpus, level: Values) -> Values:
    """The mean level of the concepts in a paper's map, as a rank among the papers. With no map, the middle."""
    maps = (part.matrix("map_concepts", "weight") for _, part in corpus.parts())
    sums, weights = np.hstack([(each @ level, each.sum(axis=1)) for each in maps])
    return np.where(weights > 0, percentiles(share(sums, weights), weights > 0), 0.5)
