"""What can be said of each concept alone, from how papers use it."""

import numpy as np

from conceptatlas_ml.dependencies.edges import Values, share, with_values
from conceptatlas_ml.dependencies.learned.cues import Phrasing
from conceptatlas_ml.dependencies.learned.model import Features
from conceptatlas_ml.dependencies.learned.usage import Usage
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms
from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.keys import keys_of


def traits_of(usage: Usage, phrasing: Phrasing, forms: Wordforms) -> Features:
    habits = {name: shares.astype(np.float32) for name, shares in phrasing.habits.items()}
    uses, every = usage.uses, np.ones(len(usage.focus))
    has_text = usage.sentences[uses.document] > 1
    titled = usage.mean(uses.in_title, has_text, 3)
    keys = keys_of(["", *forms.vocabulary])
    commonness = shipped_background().of_words("commonness", keys)[forms.words]
    evenness = shipped_background().of_words("evenness", keys)[forms.words]
    return {
        "papers": np.log1p(usage.papers),
        "reach": np.log(usage.chance + 1e-4),
        "titled": np.log((titled + 0.01) / (1.01 - titled)),
        "whole": usage.mean(uses.whole > 0, every),
        # Data sets and metrics come late in an abstract.
        "place": usage.mean(usage.place, has_text & ~uses.in_title, 2),
        "onset": usage.mean(usage.time, usage.earliness, 0.01),
        "narrow": _narrowness(usage),
        "termhood": usage.termhood,
        "words": np.log(forms.lengths),
        "rarest_word": np.where(forms.words > 0, commonness, 0).min(axis=1),
        "evenness": np.where(forms.words > 0, evenness, 1).min(axis=1),
        "tool": np.sqrt(habits["means"] + habits["based"]),
        **{name: np.sqrt(habits[name]) for name in ("a", "for", "capital")},
        **{kind: usage.kinds == kind for kind in ("task", "method", "data", "metric")},
        **_among_names(usage, forms),
    }


def _among_names(usage: Usage, forms: Wordforms) -> Features:
    """How many terms name kinds of a concept, and whether it is only a commoner term with a word after it."""
    general, stem = forms.shortened(start=True), forms.shortened(start=False)
    weight = (general != np.arange(usage.concepts)) * usage.termhood * np.sqrt(usage.papers)
    return {
        "kinds": np.sqrt(np.bincount(general, weight, usage.concepts) / (usage.papers + 2)),
        "compounds_stem": np.log((usage.papers[stem] + 1) / (usage.papers + 1)) * usage.termhood[stem],
    }


def _narrowness(usage: Usage) -> Values:
    """How much likelier two of the concept's papers are to share a topic than any two papers, as a log."""
    mixtures, present = usage.mixtures, usage.presence
    sums = present @ mixtures
    with_itself = present @ with_values(mixtures, mixtures.data**2).sum(axis=1)
    shared = np.maximum(with_values(sums, sums.data**2).sum(axis=1) - with_itself, 0)
    sizes = present.sum(axis=0) @ mixtures
    usual = float(np.square(share(sizes, sizes.sum())).sum()) or 1.0
    # Until its own papers say more, a concept counts as three times as narrow as chance.
    return np.log(share(shared / usual + 3 * 6, usage.papers * (usage.papers - 1) + 6))
