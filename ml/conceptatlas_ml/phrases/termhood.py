"""Termhood: the probability that a researcher would name a phrase as a concept.

It is a logistic model in two parts. The prior looks at a phrase's words, so it needs no corpus. The evidence
looks at how a corpus uses the phrase, and grows with the number of papers that do.
"""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np

from conceptatlas_ml.phrases.background import Background, Values
from conceptatlas_ml.phrases.keys import keys_of
from conceptatlas_ml.phrases.meanings import words_held
from conceptatlas_ml.phrases.tags import FUNCTION_WORDS
from conceptatlas_ml.phrases.tokens import Indices
from conceptatlas_ml.phrases.usage import Usage

Features = dict[str, Values]

# Every rate starts as if this many papers or uses had shown the corpus's usual rate.
_PRIOR_STRENGTH = 6
# The training text's evidence on a phrase weighs as much as its papers with the phrase, up to this many.
_LENT_DOCUMENTS = 60


@cache
def shipped_coefficients() -> dict[str, float]:
    stored = files("conceptatlas_ml.phrases") / "weights" / "termhood.json"
    coefficients: dict[str, float] = json.loads(stored.read_text(encoding="utf-8"))
    return coefficients


def word_features(ids: Sequence[str], background: Background) -> Features:
    holds, numbers = words_held(ids)
    words, lengths, keys = holds.indices, np.diff(holds.indptr), keys_of(numbers)
    first, last = words[holds.indptr[:-1]], words[holds.indptr[1:] - 1]
    single = (lengths == 1).astype(np.float64)
    several = 1 - single

    def share(by_word: Sequence[bool] | Values) -> Values:
        owners = np.repeat(np.arange(len(ids)), lengths)
        return np.asarray(np.bincount(owners, np.asarray(by_word, np.float64)[words], len(ids)) / lengths)

    evenness, commonness = background.of_words("evenness", keys), background.of_words("commonness", keys) + 5
    letters = np.array([min(len(word), 12) for word in numbers], np.float64)
    unevenness = np.log(1.02 - evenness) + 1.5
    is_short = np.array([len(word) <= 2 and word.isascii() for word in numbers], np.bool_)
    return {
        "single": single,
        "several": several,
        "single_unevenness": single * unevenness[last],
        "single_holds": single * (np.log(background.of_words("holds_as_last", keys)[last]) + 1.5),
        "single_commonness": single * commonness[last],
        "single_length": single * np.log(np.maximum(letters[last], 4) / 7),
        "single_activity": single
        * np.array([word.endswith("ing") for word in numbers], np.bool_)[last]
        * (letters[last] > 5),
        "single_short": single * is_short[last],
        "unevenness": several * share(unevenness),
        "first_holds": several * (np.log(background.of_words("holds_as_first", keys)[first]) + 1.5),
        "last_holds": several * (np.log(background.of_words("holds_as_last", keys)[last]) + 1.5),
        "commonness": several * share(commonness),
        "first_is_filler": several * background.of_words("is_filler", keys)[first],
        "last_is_empty": several * background.of_words("is_empty_head", keys)[last],
        "function_words": share([word in FUNCTION_WORDS for word in numbers]),
        "numbers": share([word.isdigit() for word in numbers]),
    }


def _lift(hits: Indices, trials: Indices, usual: float) -> Values:
    """The log-odds of a rate against the usual one, drawn towards 0 when there are few trials."""
    usual = min(max(usual, 0.01), 0.9)
    rate = (np.minimum(hits, trials) + _PRIOR_STRENGTH * usual) / (trials + _PRIOR_STRENGTH)
    rate = np.clip(rate, usual / 12, 0.95)
    lift: Values = np.log(rate / (1 - rate)) - np.log(usual / (1 - usual))
    return lift


def usage_features(
    usage: Usage, rows: Indices, is_single: Values, defined: Indices, bound: Values
) -> Features:
    """`defined` counts the papers that give each term an acronym; `bound` is its share of uses in one longer term."""
    count = {name: values[rows] for name, values in usage.counts.items()}

    def lift(hits: str, trials: str, expected: float) -> Values:
        # Whole papers repeat their phrases more than abstracts do, so the usual rate is the corpus's own.
        usual = (count[hits].sum() + 500 * expected) / (count[trials].sum() + 500)
        return _lift(count[hits], count[trials], float(usual))

    documents = count["documents"]
    trust = (documents - 1) / (documents + _PRIOR_STRENGTH)
    # Few papers can be alike by sharing one word, many only by sharing a subject.
    focus = np.maximum(usage.focus[rows], 0) * np.minimum(documents, 300) ** 0.25
    is_lower_case = 1 - count["capitalised"] / np.maximum(count["body_uses"], 1)
    spread = np.log1p(documents / (0.005 * usage.documents + 50))
    repeated = lift("repeated", "full_documents", 0.25)
    titles = lift("titles", "documents", 0.06)
    alone = lift("alone", "uses", 0.4)
    return {
        "repeated": repeated,
        "titled": lift("titled", "full_documents", 0.12),
        "titles": titles,
        "alone": alone,
        "single_alone": is_single * alone,
        "single_titles": is_single * titles,
        "bare": lift("bare", "body_uses", 0.08),
        "capitalised": np.maximum(_lift(count["capitalised"], count["body_uses"], 0.1), 0),
        "rarely_alone": trust * np.maximum(1 - 4 * count["alone"] / count["uses"], 0),
        # A word that a large part of a large corpus uses names the field's material, not one of its ideas.
        "single_spread": is_single * is_lower_case * spread,
        "name_spread": is_single * (1 - is_lower_case) * spread,
        "broken": trust * (1 - count["unbroken"] / count["uses"]),
        "bound": trust * bound**2,
        "defined": np.log1p(30 * defined / (documents + 10)),
        "focus": trust * np.log((focus + 0.02) / 0.08),
        "single_focus": is_single * trust * np.log((focus + 0.02) / 0.08),
    }


def log_odds(features: Features, coefficients: Mapping[str, float]) -> Values:
    total: Values = np.sum([coefficients[name] * values for name, values in features.items()], axis=0)
    return total


def with_background(
    evidence: Values, documents: Indices, ids: Sequence[str], background: Background
) -> Values:
    """Blend a corpus's evidence with that of the training text, where it has the phrase."""
    rows = background.terms.index.find(keys_of(ids))
    own = documents / (documents + np.minimum(background.terms.values("documents", rows), _LENT_DOCUMENTS))
    return own * evidence + (1 - own) * background.terms.values("evidence", rows)


def termhood(ids: Sequence[str], evidence: Values, background: Background) -> Values:
    prior = log_odds(word_features(ids, background), shipped_coefficients())
    probabilities: Values = 1 / (1 + np.exp(-(prior + evidence)))
    return probabilities
