"""Which single words name an idea. Termhood alone takes "entropy" for an everyday word, and "humanity" for a term."""

import numpy as np

from conceptatlas_ml.phrases.background import Values
from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.phrases.meanings import UNIT, shipped_meanings
from conceptatlas_ml.phrases.survey import Survey
from conceptatlas_ml.phrases.tokens import Indices
from conceptatlas_ml.small_models import Features, shipped_model

# With this many papers for a word, this model and termhood have an equal say.
_EQUAL_SAY = 5
_USAGE = ("repeated", "titled", "titles", "alone", "bare", "defined")


def idea_features(survey: Survey, termhood: Values) -> tuple[Indices, Features]:
    """The rows of the common nouns that the encoder's table has, and their statistics."""
    meanings, documents = shipped_meanings(), survey.counts["documents"]
    known = meanings.rows(survey.keys)
    is_word = survey.is_word
    rows = np.flatnonzero(is_word & ~survey.is_name & ~survey.is_fragment & (known >= 0))
    # An idea has kinds and parts that are terms: "self-attention", "attention head".
    holds, _ = survey.words
    in_terms = holds.T @ (documents * ~is_word * (termhood >= IS_TERM) * survey.is_cohesive)
    odds = termhood[rows].clip(0.001, 0.999)
    return rows, {
        "termhood": np.log(odds / (1 - odds)),
        "word": UNIT * meanings.tables["idea"][known[rows], 0],
        "in_terms": np.minimum(in_terms[holds.indices[holds.indptr[rows]]] / (documents[rows] + 3), 1),
        "is_everywhere": np.maximum(np.log(documents[rows] / (0.04 * survey.documents + 50)), 0),
        **{name: survey.features[name][rows] for name in _USAGE},
    }


def with_ideas(survey: Survey, termhood: Values) -> Values:
    rows, features = idea_features(survey, termhood)
    say = survey.counts["documents"][rows] / (survey.counts["documents"][rows] + _EQUAL_SAY)
    revised = termhood.copy()
    revised[rows] += say * (shipped_model("phrases", "ideas").chances(features)[:, 1] - termhood[rows])
    return revised
