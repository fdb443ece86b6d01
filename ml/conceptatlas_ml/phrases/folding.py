"""Folding an empty head into its term: "BERT model" is BERT, but "language model" is not language."""

import numpy as np

from conceptatlas_ml.phrases.background import Background, Values
from conceptatlas_ml.phrases.keys import keys_of
from conceptatlas_ml.phrases.survey import Survey
from conceptatlas_ml.phrases.tokens import Indices

# With fewer papers than this for a phrase, the training text's verdict on it stands.
_OWN_VERDICT = 15


def fold_empty_heads(survey: Survey, termhood: Values, background: Background) -> Indices:
    """For each phrase that only restates its stem, the stem's row; -1 for the rest."""
    parts = [term_id.rpartition("-") for term_id in survey.ids]
    keys, index, heads = survey.keys, survey.index, keys_of([head for _, _, head in parts])
    stems = index.find(keys_of([stem.removesuffix("-based") for stem, _, _ in parts]))
    alone, uses, documents = (survey.counts[name] for name in ("alone", "uses", "documents"))

    is_word = survey.is_word
    is_name = is_word & (survey.counts["capitalised"] > 0.3 * survey.counts["body_uses"])
    after_common_word = (is_word & ~is_name)[stems]
    stem_leads = alone[stems] >= np.where(after_common_word, 3, 0.6) * alone
    stem_is_term = termhood[stems] >= np.where(after_common_word, np.maximum(termhood, 0.7), 0.45)

    is_empty = background.of_words("is_empty_head", heads) > 0
    # "BLEU score": an everyday word that so often follows an acronym only says what kind of thing it is.
    is_acronym = is_name & np.array([name.isupper() for name in survey.names], np.bool_)
    is_everyday = background.of_words("commonness", heads) > -5.2
    is_everyday &= np.array([head.isalpha() and len(head) > 2 for _, _, head in parts], np.bool_)
    is_empty |= is_acronym[stems] & is_everyday & (uses >= 0.3 * uses[stems]) & (documents >= _OWN_VERDICT)

    has_own_acronym = survey.defined >= np.maximum(0.05 * documents, 1)
    is_based = np.array([stem.endswith("-based") for stem, _, _ in parts], np.bool_)
    # A phrase-based model is a thing of its own, where a BERT-based one is a use of BERT.
    folds = is_empty & stem_leads & stem_is_term & ~(is_based & after_common_word)
    # In "target language model", the head belongs to the word before it.
    endings = index.find(keys_of(["".join(term_id.split("-")[-2:]) for term_id in survey.ids]))
    folds &= (endings < 0) | folds[endings] | (termhood[endings] < 0.75)
    shipped = background.terms.index.find(keys)
    defers = (shipped >= 0) & (documents < _OWN_VERDICT)
    folds[defers] = background.terms.values("drops_head", shipped[defers]) > 0
    folds &= (stems >= 0) & ~has_own_acronym
    # A stem must itself stay a term.
    return np.where(folds & ~folds[stems], stems, -1)
