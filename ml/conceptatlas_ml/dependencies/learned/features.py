"""The statistics of a pair of concepts. Each means the same in any field.

In a pair, the source is the concept and the target is its supposed prerequisite.
"""

from collections.abc import Callable, Sequence

import numpy as np

from conceptatlas_ml.dependencies.edges import Edges, Rows, Values, row_products, share, unit_rows
from conceptatlas_ml.dependencies.learned.meetings import Meetings, over_meetings
from conceptatlas_ml.dependencies.learned.model import Described, Features
from conceptatlas_ml.dependencies.learned.profiles import KINDS, Library, Profiles
from conceptatlas_ml.dependencies.learned.wordforms import Wordforms

_ROWS_AT_ONCE = 1024
_JOINS = ("listed", "used_for", "kind_of", "definition")


def described(library: Library, pairs: Edges, ends: tuple[Profiles, Profiles] | None = None) -> Described:
    """`ends` are profiles that hold the sources, and the targets."""
    if ends is None:
        ends = (Profiles(library, np.union1d(pairs.source, pairs.target)),) * 2
        ends[0].adopt(ends[0].measure())
    ours, theirs = ends
    source, target = ours.concepts.searchsorted(pairs.source), theirs.concepts.searchsorted(pairs.target)
    local = Edges(source, target, pairs.weight)
    together, *sums = _in_papers(library, local, ours, theirs)
    concepts, first, second = pairs.compacted()
    forms = Wordforms(library.usage.concepts.ids.take(concepts))
    forward, backward = (
        _of_papers(library, way, *profiles, totals)
        | _of_words(library, forms, named, between, together)
        | library.books.features(between)
        for way, profiles, totals, named, between in (
            (local, (ours, theirs), sums[0::2], (first, second), pairs),
            (local.reversed(), (theirs, ours), sums[1::2], (second, first), pairs.reversed()),
        )
    )
    mutual = {
        "names_alike": _products(ours.meanings, theirs.meanings, local),
        "together": np.log1p(together),
        "context": row_products(unit_rows(ours.context), unit_rows(theirs.context), local),
        "same_head": forms.words[first, 0] == forms.words[second, 0],
        "same_kind": np.sum([ours.traits[kind][source] * theirs.traits[kind][target] for kind in KINDS], 0),
        "lessons": np.full(len(pairs), library.books.share),
    }
    traits = {name: np.append(values, theirs.traits[name]) for name, values in ours.traits.items()}
    meanings = np.vstack([ours.meanings, theirs.meanings])
    return Described(source, target + len(ours.concepts), forward, backward, mutual, traits, meanings)


def _products(ours: Values, theirs: Values, pairs: Edges) -> Values:
    """The dot product of each pair's rows, a cache's worth at a time."""
    products = np.zeros(len(pairs), np.float32)
    for start in range(0, len(pairs), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        products[rows] = np.einsum("ij,ij->i", ours[pairs.source[rows]], theirs[pairs.target[rows]])
    return products


def _in_papers(library: Library, pairs: Edges, ours: Profiles, theirs: Profiles) -> list[Values]:
    """The number of shared papers; then four sums, each from the source's side and from the target's."""
    year, cited = library.usage.year, library.usage.times_cited
    our_years, their_years = (each.counts["earliness"].astype(np.float32) for each in (ours, theirs))
    focus: list[Callable[[Meetings], Values]] = [lambda met: met.ours, lambda met: met.theirs]
    return [
        *over_meetings(
            pairs,
            ours.focus,
            theirs.by_paper,
            None,
            *focus,
            lambda met: our_years[met.source, year[met.paper]] * (met.ours + 0.1),
            lambda met: their_years[met.target, year[met.paper]] * (met.theirs + 0.1),
            lambda met: met.ours**2 * cited[met.paper],
            lambda met: met.theirs**2 * cited[met.paper],
        ),
        *over_meetings(pairs, ours.focus, theirs.citers_by_paper, focus[0]),
        *over_meetings(pairs, ours.citers, theirs.by_paper, focus[1]),
    ]


def _of_papers(
    library: Library, pairs: Edges, ours: Profiles, theirs: Profiles, sums: Sequence[Values]
) -> Features:
    focused, early, classic, cites = sums
    source, target, own = pairs.source, pairs.target, ours.counts
    rate = (focused + 0.2 * library.usage.chance[theirs.concepts[target]]) / (own["room"][source] + 0.5)
    # Chance is taken from the concept's own time, so that a fashion of those years is no prerequisite.
    expected = _products(own["room_by_era"], theirs.counts["chance_by_era"], pairs)
    # Here every era counts alike, however few its papers.
    course, other = (
        share(each, each.sum(axis=1, keepdims=True))
        for each in (own["chance_by_era"], theirs.counts["chance_by_era"])
    )
    main = ours.main_topics[source]
    held = np.square(own["topics"][source[:, None], main] / 255)
    citing = own["citing"][source]
    return {
        "rate": np.log(rate + 0.003),
        "lift": np.log((focused + 0.1) / (expected + 0.1)),
        # A later application is missing from a concept's first papers, and a foundation is not.
        "early": np.log((early + 0.3 * rate + 0.05) / (rate * (own["early_room"][source] + 0.3) + 0.05)),
        "came_later": _products(course, other.cumsum(axis=1) - other / 2, pairs),
        "classics_use": np.sqrt(classic / (own["renown"][source] + 1)),
        "topics_covered": (held * theirs.counts["topics"][target[:, None], main]).sum(axis=1) / 255,
        "citing": citing / (citing + 2),
        "cites": np.sqrt(cites / (citing + 1)),
        "cites_lift": np.log((cites + 0.3) / (citing * theirs.counts["cited"][target] + 0.3)),
        # Papers on a method name the task that they apply it to as often as what it is built on.
        "applied": ours.traits["method"][source] * theirs.traits["task"][target],
    }


def _of_words(
    library: Library, forms: Wordforms, named: tuple[Rows, Rows], pairs: Edges, together: Values
) -> Features:
    """`named` holds the ends of the `pairs` as rows of `forms`."""
    inside = forms.place_within(*named)
    features: Features = {
        "name_head": inside == 0,
        "name_modifier": inside > 0,
        "name_covered": forms.covered(*named),
    }
    for name in _JOINS:
        times = library.phrasing.times(name, pairs)
        features[f"joined_{name}"] = np.sqrt(times / (1 if name == "definition" else together + 2))
    return features
