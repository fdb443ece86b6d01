"""One block's share of the concepts: their likely prerequisites, their other relations and their own levels."""

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.corpus.concept_cues import read_phrasing
from conceptatlas.analyse.corpus.concept_usage import library_of
from conceptatlas.analyse.corpus.dependency_reasons import reasons_for
from conceptatlas.analyse.corpus.relation_tables import LIKELY, edge_table, is_english
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges
from conceptatlas_ml.dependencies.learned.candidates import candidates_of, compared_concepts, scored_concepts
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.profiles import Profiles

_RARE_AT_ONCE = 40_000


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus, terms = Corpus(inputs.one("corpus")), inputs.one("concept_terms")
    library = library_of(corpus, is_english(corpus), Phrasing(read_phrasing(terms)))
    library.measure_terms(terms.arrays("terms"))
    # Chunks are cut before they are dealt out, so no result depends on the number of blocks.
    ours = slice(settings["block"], None, settings["blocks"])
    scored, compared = scored_concepts(library), compared_concepts(library)
    found: dict[str, list[Edges]] = {}
    level = np.full(corpus.summary["concepts"], np.nan, np.float32)
    for each in candidates_of(library, scored, ours):
        needs = each.dependencies()
        for name, edges in {
            "proposed": needs.take(needs.weight >= LIKELY),
            "compared": needs.take(np.isin(needs.source, compared) & np.isin(needs.target, compared)),
            "similar_to": each.similar(),
            "correlated_with": each.correlated(),
            "heads": each.heads(),
        }.items():
            found.setdefault(name, []).append(edges)
        level[each.profiles.concepts] = each.profiles.levels()
    rare = np.setdiff1d(np.arange(len(level)), scored, assume_unique=True)
    for start in range(0, len(rare), _RARE_AT_ONCE)[ours]:
        concepts = rare[start : start + _RARE_AT_ONCE]
        level[concepts] = Profiles(library, concepts).levels()

    proposed, own = Edges.joined(found.get("proposed", [])), np.flatnonzero(~np.isnan(level))
    levels = {"concept": own.astype(np.int32), "level": level[own], "papers": library.usage.sizes[own]}
    return {
        "proposed.parquet": edge_table(proposed, reason=reasons_for(proposed, corpus, library)),
        "levels.parquet": pa.table(levels),
    } | {
        f"{name}.parquet": edge_table(Edges.joined(found.get(name, [])))
        for name in ("compared", "similar_to", "correlated_with", "heads")
    }
