"""How much a concept's papers use the words of another's name, in whatever phrase.

Papers write "attention", "attention weights" and "attention-based" far more often than "attention mechanism".
The bare word is too everyday to be a concept, so its uses speak for the terms that hold it.
"""

import numpy as np
from scipy.sparse import csr_array

from conceptatlas_ml.dependencies.edges import Edges, Rows, binary
from conceptatlas_ml.dependencies.learned.traits import Features
from conceptatlas_ml.dependencies.learned.usage import Usage
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms

_CONCEPTS_AT_ONCE = 1000


def key_word_features(pairs: Edges, usage: Usage, forms: Wordforms) -> Features:
    """For the first and the last word of each target."""
    ends = np.stack([forms.first_words[pairs.target], forms.words[pairs.target, 0]])
    words, word = np.unique(ends, return_inverse=True)
    word = word.reshape(ends.shape)
    present = _papers_by_words(usage, forms, words)
    concepts, concept = np.unique(pairs.source, return_inverse=True)
    about = usage.matrix(usage.focus, concepts)
    met = np.zeros(word.shape, np.float32)
    for start in range(0, len(concepts), _CONCEPTS_AT_ONCE):
        part = np.flatnonzero((concept >= start) & (concept < start + _CONCEPTS_AT_ONCE))
        block = (about[start : start + _CONCEPTS_AT_ONCE] @ present).toarray()
        met[:, part] = block[concept[part] - start, word[:, part]]

    room = usage.focused_room[pairs.source]
    chance = present.sum(axis=0)[word] / max(usage.room_by_era.sum(), 1)
    rate, lift = np.sqrt(met / (room + 0.5)), np.log((met + 0.3) / (room * chance + 0.3))
    telling = lift.argmax(axis=0), np.arange(len(pairs))
    return {
        "first_word_lift": lift[0],
        "last_word_lift": lift[1],
        "key_word_rate": rate[telling],
        "key_word_weight": (rate * lift)[telling],
        "both_words_rate": rate.min(axis=0),
    }


def _papers_by_words(usage: Usage, forms: Wordforms, words: Rows) -> csr_array:
    column = np.full(len(forms.vocabulary) + 1, -1)
    column[words] = np.arange(len(words))
    columns = column[forms.words]
    held = columns >= 0
    cells = (np.ones(held.sum(), np.float32), (np.nonzero(held)[0], columns[held]))
    return binary(csr_array(usage.presence.T @ csr_array(cells, shape=(usage.concepts, len(words)))))
