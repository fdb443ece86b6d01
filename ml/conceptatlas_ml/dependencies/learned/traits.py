"""What can be said of each concept alone, from how papers use it.

Data sets and metrics come late in an abstract and follow "on"; methods follow "using"; tasks follow "for".
"""

import numpy as np

from conceptatlas_ml.dependencies.edges import Values, share, with_values
from conceptatlas_ml.dependencies.learned.usage import Usage
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms
from conceptatlas_ml.phrases.background import shipped_background
from conceptatlas_ml.phrases.keys import keys_of

Features = dict[str, Values]

_POOLED = ("titled", "place", "tool", "a", "the", "for", "listed", "variant")


def traits_of(usage: Usage, forms: Wordforms) -> Features:
    habits = {name: shares.astype(np.float32) for name, shares in usage.phrasing.habits.items()}
    traits = _in_papers(usage) | {name: np.sqrt(shares) for name, shares in habits.items()}
    traits |= {
        "tool": habits["means"] + habits["based"],
        # "A Transformer" has a capital too, but only a common noun takes that article.
        "proper_name": np.maximum(habits["capital"] - 0.3 - 3 * habits["a"], 0),
        "termhood": usage.termhood,
        "one_word": forms.lengths == 1,
        "words": forms.lengths,
        "one_word_titled": (forms.lengths == 1) * traits["titled"],
        "narrow": _narrowness(usage),
    }
    traits |= _of_words(usage, forms) | _among_names(usage, forms)
    traits |= {f"head_{name}": _pooled_by_head(traits[name], usage, forms) for name in _POOLED}
    traits["empty_head"] = traits["variant"] * traits["head_variant"]
    method = traits["tool"] + 2 * traits["head_tool"] - habits["for"] / 2 - traits["head_for"] ** 2
    traits["method"] = _standardised(method, np.where(usage.listed & (usage.papers > 1), 1.0, 0.0))
    return {name: values.astype(np.float32) for name, values in traits.items()}


def _in_papers(usage: Usage) -> Features:
    uses = usage.uses
    has_text = usage.sentences[uses.document] > 1
    every = np.ones(len(has_text))
    titled = usage.mean(uses.in_title, has_text, 3)
    whole = usage.mean(uses.whole > 0, every)
    place = usage.mean(usage.place, has_text & ~uses.in_title, 2)
    return {
        "papers": np.log1p(usage.papers),
        "reach": np.sqrt(usage.chance),
        "titled": np.log((titled + 0.01) / (1.01 - titled)),
        "whole": whole,
        "fragment": whole < 0.3,
        "repeated": usage.mean(uses.count > 1, has_text, 2),
        "place": place,
        "late": np.maximum(place - 0.5, 0),
        "onset": usage.mean(usage.time, usage.earliness, 0.01),
        "time": usage.mean(usage.time, every, 0.1),
    }


def _of_words(usage: Usage, forms: Wordforms) -> Features:
    """How technical the name's first and last words are, and how far it is the usual name that holds them."""
    background, keys = shipped_background(), keys_of(["", *forms.vocabulary])
    focus = usage.total(usage.focus)
    subject = focus * usage.termhood * usage.listed
    traits = {}
    for end, word in (("first", forms.first_words), ("last", forms.words[:, 0])):
        for column in ("evenness", "commonness", f"holds_as_{end}"):
            traits[f"{end}_{column}"] = background.of_words(column, keys)[word]
        family = np.bincount(word, subject)[word]
        traits[f"{end}_leads"] = np.sqrt(share(subject, family))
        traits[f"{end}_family"] = np.log((family + 1) / (focus + 1))
    return traits


def _among_names(usage: Usage, forms: Wordforms) -> Features:
    """The terms that are named after a concept, with a word before or after it, and the one that it is named after."""
    traits = {}
    for name, stem in (("kinds", forms.shortened(start=True)), ("compounds", forms.shortened(start=False))):
        longer = stem != np.arange(usage.concepts)
        weight = longer * usage.termhood * np.sqrt(usage.papers)
        traits[name] = np.sqrt(np.bincount(stem, weight, usage.concepts) / (usage.papers + 2))
        traits[f"{name}_stem"] = longer * np.log((usage.papers[stem] + 1) / (usage.papers + 1))
        traits[f"{name}_stem_termhood"] = longer * usage.termhood[stem]
    # A much commoner term and one more word, as "machine translation system" is.
    is_variant = (forms.lengths > 2) & (traits["compounds_stem"] > np.log(2))
    return traits | {"variant": is_variant * traits["compounds_stem_termhood"]}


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


def _pooled_by_head(values: Values, usage: Usage, forms: Wordforms) -> Values:
    """The mean over all phrases with the same last word, which speaks for a concept with few papers."""
    head, weights = forms.words[:, 0], np.sqrt(np.minimum(usage.papers, 30)) * (forms.lengths > 1)
    usual = share(values @ weights, weights.sum())
    return np.asarray(
        ((np.bincount(head, values * weights) + 2 * usual) / (np.bincount(head, weights) + 2))[head]
    )


def _standardised(values: Values, weights: Values) -> Values:
    centred = values - share(values @ weights, weights.sum())
    return np.clip(share(centred, np.sqrt(share(centred**2 @ weights, weights.sum()))), -2, 2)
