"""How alike the nodes of a document are, and which of them would say the same thing twice in a map."""

import numpy as np
from scipy.sparse import coo_array, csr_array

from conceptatlas_ml.maps.candidates import Candidates
from conceptatlas_ml.maps.occurrences import Indices, Mask, Numbers
from conceptatlas_ml.phrases.inflection import stem
from conceptatlas_ml.phrases.tags import FUNCTION_WORDS


def symmetric(rows: Indices, columns: Indices, values: Numbers, size: int) -> csr_array:
    half = coo_array((values, (rows, columns)), shape=(size, size)).tocsr()
    return csr_array(half + half.T)


def overlap_and_clashes(candidates: Candidates, nodes: Indices) -> tuple[csr_array, csr_array]:
    """Nodes by nodes: the share of stems in common, and 1 for two of which a map should hold only one."""
    holds = _stems_held(candidates, nodes)
    shared, length = (holds @ holds.T).tocoo(), np.diff(holds.indptr)
    # Each pair once, with the shorter phrase first.
    order = length.astype(np.int64) * len(nodes) + np.arange(len(nodes))
    once = order[shared.row] < order[shared.col]
    short, long, common = shared.row[once], shared.col[once], shared.data[once]
    is_part = (common == length[short]) & ~_has_cause(candidates, nodes[short], nodes[long])
    pairs = [(short[is_part], long[is_part]), _nestings(candidates, nodes), _acronyms(candidates, nodes)]
    first, second = map(np.concatenate, zip(*pairs, strict=True))
    return (
        symmetric(short, long, common / length[long], len(nodes)),
        symmetric(first, second, np.ones(len(first)), len(nodes)).sign(),
    )


def _stems_held(candidates: Candidates, nodes: Indices) -> csr_array:
    """Nodes by stems, where each document has stems of its own."""
    numbers: dict[str, int] = {}
    stem_of = np.array(
        [numbers.setdefault(stem(word), len(numbers)) for word in candidates.vocabulary.words], np.int64
    )
    held = candidates.vocabulary.holds[candidates.concept[nodes]].tocoo()
    keys = candidates.document[nodes][held.row] * len(numbers) + stem_of[held.col]
    columns = np.unique(keys, return_inverse=True)[1]
    return csr_array((np.ones(len(keys)), (held.row, columns)), shape=(len(nodes), len(keys))).sign()


def _has_cause(candidates: Candidates, parts: Indices, phrases: Indices) -> Mask:
    """Whether a map may hold both a phrase and a part of it.

    The text must use each on its own; and the part must have another head ("lattice", "lattice model"), or be
    used more often than that ("translation", "neural translation").
    """
    uses, heads = candidates.whole_count, candidates.vocabulary.heads[candidates.concept]
    enough = np.maximum(0.15 * candidates.largest_in_document(uses), 1)[parts]
    stand_alone = np.minimum(uses[parts], uses[phrases]) >= enough
    differ = (heads[parts] != heads[phrases]) | (uses[parts] >= 2 * enough)
    has_cause: Mask = stand_alone & differ & (candidates.length[parts] < candidates.length[phrases])
    return has_cause


def _nestings(candidates: Candidates, nodes: Indices) -> tuple[Indices, Indices]:
    """Terms that never stand alone, and the phrases around them. Their ids need share no word: "lstm"."""
    node = candidates.places_among(nodes)
    outer = node[candidates.occurrences.around]
    is_bound = (candidates.whole_count[candidates.of_occurrence] == 0) & (node >= 0) & (outer >= 0)
    return node[is_bound], outer[is_bound]


def _acronyms(candidates: Candidates, nodes: Indices) -> tuple[Indices, Indices]:
    """Phrases, and acronyms of them that the lexicon did not merge because the text does not define them."""
    ids = np.array(candidates.vocabulary.concepts, object)
    # Only a word and a phrase of one document that begin alike need a closer look.
    letters = ids.astype("U1").view(np.uint32).astype(np.int64)
    concept = candidates.concept[nodes]
    groups = np.unique(candidates.document[nodes] << 32 | letters[concept], return_inverse=True)[1]
    is_word = candidates.length[nodes] == 1
    of_words, of_phrases = (
        csr_array((np.ones(len(some)), (some, groups[some])), shape=(len(nodes), len(nodes)))
        for some in (np.flatnonzero(is_word), np.flatnonzero(~is_word))
    )
    words, phrases = (of_words @ of_phrases.T).nonzero()
    pairs = zip(ids[concept[words]], ids[concept[phrases]], strict=True)
    shortens = np.array([word in _short_forms(phrase) for word, phrase in pairs], np.bool_)
    return words[shortens], phrases[shortens]


def _short_forms(concept: str) -> tuple[str, ...]:
    """As in "PoS", "BiLSTM", "BERT", "DPCNN" for "deep pyramid CNN", and "BioNLP"."""
    words = concept.split("-")
    initials = "".join([word[0] for word in words])
    if len(words) == 2:
        return initials, words[0][:2] + words[1]
    content = "".join([word[0] for word in words if word not in FUNCTION_WORDS])
    return initials, content, initials[:-1] + words[-1], words[0][:3] + initials[1:]
