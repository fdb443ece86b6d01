"""What every block of concepts is scored against: the papers' wording, summed, and the terms that may be needed.

The methods of Gordon et al. walk or cluster the whole graph, so they run here too.
"""

import numpy as np
from scipy.sparse import csr_array, vstack

from conceptatlas.analyse.corpus.concept_cues import phrasing_table, read_phrasing
from conceptatlas.analyse.corpus.concept_usage import library_of
from conceptatlas.analyse.corpus.dependency_reasons import reasons_for
from conceptatlas.analyse.corpus.relation_tables import (
    COMPARED_EACH,
    DEFAULT,
    candidate_table,
    check_method,
    edge_table,
    is_english,
    sample_of,
)
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.dependencies.edges import Edges, Rows
from conceptatlas_ml.dependencies.evidence import Evidence
from conceptatlas_ml.dependencies.gordon.methods import METHODS
from conceptatlas_ml.dependencies.learned.between_concepts import PREREQUISITES_EACH
from conceptatlas_ml.dependencies.learned.candidates import candidates_of, compared_concepts, scored_concepts
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.profiles import Library

# A method of the paper relates at most so many of the main concepts.
MOST_RELATED_BY_METHOD = 40_000


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus, method, seed = Corpus(inputs.one("corpus")), settings["method"], settings["seed"]
    phrasing = Phrasing.total(map(read_phrasing, inputs.each("concept_cues")))
    library = library_of(corpus, is_english(corpus), phrasing)
    check_method(method, library.usage.papers.cited_by)
    # One block may as well measure them itself, and in a small atlas they would be much of its size.
    measured = library.measure_terms() if len(inputs.each("concept_cues")) > 1 else {}

    compared = compared_concepts(library)
    evidence = _evidence(library, compared, seed)
    proposed = {name: each.proposals(evidence).renumbered(compared) for name, each in METHODS.items()}
    outputs = {
        "phrasing.parquet": phrasing_table(phrasing),
        "terms.safetensors": measured,
        "candidates.parquet": candidate_table(proposed, COMPARED_EACH),
    }
    if method == DEFAULT:
        return outputs
    concepts = scored_concepts(library)[:MOST_RELATED_BY_METHOD]
    evidence, chosen = _evidence(library, concepts, seed), METHODS[method]
    edges = chosen.directed(chosen.proposals(evidence), evidence.sizes).renumbered(concepts)
    # Twice as many as stay, since an edit may forbid some.
    edges = edges.strongest(2 * PREREQUISITES_EACH).summed()
    return outputs | {"proposed.parquet": edge_table(edges, reason=reasons_for(edges, corpus, library))}


def _evidence(library: Library, concepts: Rows, seed: int) -> Evidence:
    """These concepts as the paper's methods see topics, numbered from 0."""
    usage, pairs, order = library.usage, [], list[int]()
    documents = sample_of(np.flatnonzero(usage.lengths), seed)
    place = np.full(len(usage.concepts), -1)
    place[concepts] = np.arange(len(concepts))
    shares = [csr_array((0, len(documents)), dtype=np.float32)]
    contexts = [csr_array((0, len(place)), dtype=np.float32)]
    for each in candidates_of(library, concepts):
        among = each.pairs.renumbered(place)
        pairs.append(among.take(among.target >= 0))
        shares.append(each.profiles.focus[:, documents])
        contexts.append(each.profiles.context)
        order += place[each.profiles.concepts].tolist()
    phrases, focus = (csr_array(vstack(parts))[np.argsort(order)] for parts in (contexts, shares))
    citations = csr_array(usage.papers.cited_by[documents][:, documents].T, dtype=np.float64)
    return Evidence(phrases, csr_array(focus.T), citations, Edges.joined(pairs).summed(), seed=seed)
