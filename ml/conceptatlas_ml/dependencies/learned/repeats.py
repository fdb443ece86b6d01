"""A concept's few prerequisites should not name one thing twice."""

import numpy as np

from conceptatlas_ml.dependencies.edges import Edges, Mask, Rows, Values
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms

# A kind is rare if both the thing and the dependent concept have this many times its papers.
RARE_KIND = 5
REPEATED_WORD = 0.7


def without_repeats(edges: Edges, forms: Wordforms, papers: Values, is_term: Mask) -> Edges:
    """Neither the concept by another name, nor one prerequisite by two."""
    edges = edges.take(~forms.are_synonyms(edges.source, edges.target))
    return _varied(_without_variants(_without_rare_kinds(edges, forms, papers, is_term), forms), forms)


def _without_rare_kinds(edges: Edges, forms: Wordforms, papers: Values, is_term: Mask) -> Edges:
    """A rare kind of a thing ("pre-trained transformer") hands its weight to the thing, if that is a term."""
    edges, stronger, weaker = _rivals(edges)
    kind, thing = np.append(stronger, weaker), np.append(weaker, stronger)
    usual = np.minimum(papers[edges.target[thing]], papers[edges.source[kind]])
    rare = (RARE_KIND * papers[edges.target[kind]] < usual) & is_term[edges.target[thing]]
    kind, thing = kind[rare], thing[rare]
    is_kind = forms.place_within(edges.target[kind], edges.target[thing]) == 0
    weight = edges.weight.copy()
    np.maximum.at(weight, thing[is_kind], edges.weight[kind[is_kind]])
    weight[kind[is_kind]] = 0
    return edges.weighing(weight).take(weight > 0)


def _without_variants(edges: Edges, forms: Wordforms) -> Edges:
    """Of two variants ("attention", "attention mechanism"), the stronger stays."""
    edges, stronger, weaker = _rivals(edges)
    first, second = edges.target[stronger], edges.target[weaker]
    ours, theirs = forms.shared_stems(first, second)
    # The same words, or a word more between them: "contextual embedding", "contextual word embedding".
    inside = np.maximum(forms.place_within(first, second), forms.place_within(second, first))
    reworded = (np.maximum(ours, theirs) == 1) & (np.minimum(ours, theirs) > 0.6) & (inside < 0)
    repeated = (inside > 0) | reworded | forms.are_synonyms(first, second)
    return edges.take(np.setdiff1d(np.arange(len(edges)), weaker[repeated]))


def _varied(edges: Edges, forms: Wordforms) -> Edges:
    """One word may stand in two prerequisites at full weight. Each further one teaches less that is new."""
    edges, stronger, weaker = _rivals(edges)
    alike = forms.shared_stems(edges.target[weaker], edges.target[stronger])[0] > 0
    repeats = np.maximum(np.bincount(weaker, alike, len(edges)) - 1, 0)
    return edges.weighing(edges.weight * REPEATED_WORD**repeats)


def _rivals(edges: Edges) -> tuple[Edges, Rows, Rows]:
    """The edges in order, and every two of them with one source, the stronger first."""
    edges = edges.take(np.lexsort((-edges.weight, edges.source)))
    later_ones = np.searchsorted(edges.source, edges.source, side="right") - np.arange(len(edges)) - 1
    first = np.repeat(np.arange(len(edges)), later_ones)
    step = np.arange(len(first)) - np.repeat(np.cumsum(later_ones) - later_ones, later_ones)
    return edges, first, first + 1 + step
