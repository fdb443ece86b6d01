"""The few concepts that a lesson, a survey or a tutorial explains, among all that it mentions."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.retrieval.terms import STOP_WORDS

Values = NDArray[Any]

# Under the second, a text teaches a term only in part.
LEAST_WEIGHT, IN_FULL = 0.2, 0.33
MOST_CONCEPTS = 8
# A sub-heading says this much of what a title says. A term is dwelt on from about so many mentions.
SUBHEADING = 0.7
DWELT_ON = 4
# A text is on a term itself, and not on a narrower one or another sense, if this share of its mentions stand alone.
ALONE = 0.4


def heading_share(
    title: str, span: tuple[int, int], terms: Sequence[tuple[int, int]], may_list: bool
) -> float:
    """How far a title is about the term at `span`, from 0 to 1. `terms` are the spans of its other terms.

    Each other word takes from it: most where it comes first and so narrows the term ("evaluating X"), or is
    part of another term; less where it follows ("X architecture"), or stands in another item of a list.
    """
    start, end = span
    own, others = len(title[start:end].split()) ** 0.5, 0.0
    for word in re.finditer(r"\([^()]*\)|[\w'’-]+", title):
        if word[0].lower() in STOP_WORDS or word[0][0] == "(" or (start < word.end() and word.start() < end):
            continue
        between = title[word.end() : start] if word.start() < start else title[end : word.start()]
        cost = (
            1 if word.start() < start or any(first <= word.start() < stop for first, stop in terms) else 0.4
        )
        others += cost * (
            0.15
            if may_list and re.search(r"[;,] | and ", between)
            else 0.3
            if may_list and ": " in between and word.start() < start
            else 1
        )
    # A term may lie wholly in the words that announce a survey, which are blank here.
    return float(own and own / (own + others))


def lesson_weights(
    title: Values,
    subheading: Values,
    count: Values,
    whole: Values,
    term: Values,
    position: Values,
    termhood: Values,
) -> Values:
    """For each term of each lesson, from the shares of its title and of a sub-heading that the term fills.

    `term` numbers a book's terms, and `whole` counts the mentions that are no part of a longer phrase. A book
    explains a term where it dwells on it most, and before it uses it. Only that lesson may teach it in part.
    """
    in_book, most, order = np.bincount(term, count), np.zeros(len(term)), np.lexsort((position, term))
    np.maximum.at(most, term, count)
    before = np.empty(len(term))
    before[order] = np.cumsum(count[order]) - count[order] - (np.cumsum(in_book) - in_book)[term[order]]
    dwelt, heading = count / (count + DWELT_ON), np.maximum(title, SUBHEADING * subheading)
    its_place = np.sqrt(count / most[term] * np.sqrt(count / in_book[term]))
    weights = 0.35 * heading * (1 + dwelt) + 0.1 * (heading > 0) + 0.5 * dwelt * its_place
    # A heading shows that a term is an idea. Without one, the corpus must think so.
    weights *= (1 - before / in_book[term] / 3) * np.where(heading > 0, 1, np.sqrt(termhood))
    weights *= _by_itself(np.maximum(title, subheading), count, whole)
    return np.where(
        (weights >= IN_FULL) | ((count == most[term]) & (count >= DWELT_ON)), weights.clip(max=1), 0
    )


def _by_itself(heading: Values, count: Values, whole: Values) -> Values:
    """Low for "segmentation" in a text on semantic segmentation, unless a heading is just that word."""
    return np.asarray(
        (np.maximum((whole - 0.5) / np.maximum(count, 1), heading**8) / ALONE).clip(max=1) ** 0.75
    )


def overview_weights(title: Values, count: Values, whole: Values, has_text: Values) -> Values:
    """For each term of a survey or tutorial. It teaches a term in full only if its title is about little else."""
    in_part = 0.4 * title * _by_itself(title, count, whole) * (title >= 1 / 2)
    return np.where(title > 3 / 4, 0.45 * title + 0.05 * has_text, in_part)


def the_few(document: Values, weights: Values) -> Values:
    """The weights, with 0 for all but each document's strongest."""
    rows = np.flatnonzero(weights >= LEAST_WEIGHT)
    rows = rows[np.lexsort((-weights[rows], document[rows]))]
    rows = rows[np.arange(len(rows)) - np.searchsorted(document[rows], document[rows]) < MOST_CONCEPTS]
    kept = np.zeros(len(weights))
    kept[rows] = weights[rows].round(3)
    return kept
