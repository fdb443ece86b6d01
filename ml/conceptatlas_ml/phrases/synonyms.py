"""Which terms name one idea: a task and its tool, a longer and a shorter name, synonyms, and misspellings."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.phrases.background import Values
from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.inflection import root
from conceptatlas_ml.phrases.keys import keys_of
from conceptatlas_ml.phrases.meanings import UNIT, shipped_meanings, unit_rows, words_held
from conceptatlas_ml.phrases.survey import Survey
from conceptatlas_ml.phrases.tags import FUNCTION_WORDS
from conceptatlas_ml.phrases.tokens import Indices, Mask
from conceptatlas_ml.small_models import Features, shipped_model

# A wrong merge is worse than a missed one.
LEAST_CHANCE = 0.72
# Only terms that this many papers use show enough of their company to be merged by their meaning.
_LEAST_PAPERS, _MOST_TERMS = 10, 5000
_COMPANIONS = 800
_NEAR_WORDS, _NEAR_COMPANY = 0.6, 0.45
_BLOCK = 500
# A slip of the pen is this many times rarer than the right word, and both have at least this many letters.
_RARER, _LETTERS = 20, 7


def standing_for(survey: Survey, is_term: Mask) -> Indices:
    """For each phrase, the row of the one that stands for it: the most used of its names.

    A name must match that one itself, or be a form of one that does, so that no chain leads from one idea to another.
    """
    first, second, features = pair_features(survey, is_term)
    chances = shipped_model("phrases", "synonyms").chances(features)[:, 1]
    standing = np.arange(len(survey.ids))
    order = np.lexsort((-chances, -survey.counts["documents"][second]))
    for pair in order[chances[order] >= LEAST_CHANCE].tolist():
        leader, other = first[pair], second[pair]
        if standing[other] == other and (standing[leader] == leader or features["is_form"][pair]):
            standing[standing == other] = standing[leader]
    # "Natural language understanding" leads, if it makes up most uses of "language understanding".
    documents = survey.counts["documents"]
    for row in np.flatnonzero((standing != np.arange(len(standing))) & (2 * documents > documents[standing])):
        if f"-{survey.ids[standing[row]]}-" in f"-{survey.ids[row]}-":
            standing[standing == standing[row]] = row
    slips, meant = _misspellings(survey, is_term)
    standing[slips] = standing[meant]
    return standing[standing]


def pair_features(survey: Survey, is_term: Mask) -> tuple[Indices, Indices, Features]:
    """The pairs of terms that may name one idea, the more used first, and their statistics."""
    documents = survey.counts["documents"]
    terms = np.flatnonzero(is_term)
    terms = terms[np.argsort(-documents[terms], kind="stable")]
    roots = _roots(survey, terms)
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for place, own in enumerate(roots):
        alike["-".join(own)].append(place)
    forms = {pair for places in alike.values() for pair in combinations(places, 2)}
    common = min(int(np.count_nonzero(documents[terms] >= _LEAST_PAPERS)), _MOST_TERMS)
    places = np.union1d(np.arange(common), np.array(list(forms), np.int64).ravel())
    profiles = _profiles(survey, terms, roots, places)
    vectors = shipped_meanings().phrase_vectors([survey.ids[row] for row in terms[:common]])
    near: set[tuple[int, int]] = set()
    for start in range(0, common, _BLOCK):
        block = np.triu(vectors[start : start + _BLOCK] @ vectors[start:].T >= _NEAR_WORDS, 1)
        ones, others = start + np.array(np.nonzero(block))
        is_near = np.einsum("ij,ij->i", profiles[ones], profiles[others]) >= _NEAR_COMPANY
        near.update(zip(ones[is_near].tolist(), others[is_near].tolist(), strict=True))
    pairs = [(a, b) for a, b in sorted(forms | near) if _differ_little(roots[a], roots[b])]
    # German is not Germanic: a name has no forms.
    is_word, is_name = np.array([len(own) == 1 for own in roots], np.bool_), survey.is_name[terms]
    pairs = [(a, b) for a, b in pairs if not (is_word[a] and is_word[b] and (is_name[a] or is_name[b]))]
    # Nor is robotics a robot: a field is not what it studies.
    is_field = [survey.ids[row].endswith("ics") for row in terms.tolist()]
    pairs = [(a, b) for a, b in pairs if is_field[a] == is_field[b]]
    ones, others = np.array(pairs, np.int64).reshape(-1, 2).T
    first, second = terms[ones], terms[others]
    cosines = np.einsum(
        "ij,ij->i", profiles[places.searchsorted(ones)], profiles[places.searchsorted(others)]
    )
    # Few papers show little company, so their cosine is measured against less.
    company = 5 * (cosines - 0.7 * documents[second] / (documents[second] + 25))
    same = np.array([roots[a] == roots[b] for a, b in pairs], np.bool_)
    return first, second, _features(survey, first, second, same, company)


def _differ_little(ours: list[str], theirs: list[str]) -> bool:
    """In at most one word each, which is no number: versions and sizes differ in nothing else."""
    own = (set(ours) - set(theirs), set(theirs) - set(ours))
    return max(map(len, own)) <= 1 and all(word.isalpha() and len(word) > 1 for side in own for word in side)


def _roots(survey: Survey, terms: Indices) -> list[list[str]]:
    """With acronyms spelt out, so that "bidirectional LSTM" has the roots of its long form."""
    spelt = {
        concept_id(sense.acronym): concept_id(sense.long_form).split("-")
        for sense in survey.acronyms.senses
        if sense.is_name
    }
    words = (survey.ids[row].split("-") for row in terms.tolist())
    return [[root(part) for word in own for part in spelt.get(word, [word])] for own in words]


def _profiles(survey: Survey, terms: Indices, roots: list[list[str]], places: Indices) -> NDArray[np.float32]:
    """How much more often than by chance each term meets the commonest ones, apart from those with its own words."""
    documents, companions = survey.counts["documents"], terms[:_COMPANIONS]
    met = survey.company.together(terms[places], companions).astype(np.float32).toarray()
    usual = (documents[companions] / max(documents[companions].sum(), 1)).astype(np.float32)
    holds, _ = words_held(["-".join(roots[place]) for place in (*range(len(companions)), *places.tolist())])
    is_apart = (holds[len(companions) :] @ holds[: len(companions)].T).toarray() == 0
    return unit_rows(np.log((met + 1) / (np.outer(met.sum(axis=1), usual) + 1)) * is_apart)


def _features(survey: Survey, first: Indices, second: Indices, is_form: Mask, company: Values) -> Features:
    """Two names differ in a word's form, by one more word at either end, or in a word. Each way has its statistics."""
    meanings, counts, documents = shipped_meanings(), survey.counts, survey.counts["documents"]
    lengths = np.diff(survey.words[0].indptr)
    short, long = np.where(lengths[second] < lengths[first], [second, first], [first, second])
    names = [(survey.ids[a].split("-"), survey.ids[b].split("-")) for a, b in zip(short, long, strict=True)]

    def holds(test: Callable[[list[str], list[str]], object]) -> Mask:
        return np.array([bool(test(*pair)) for pair in names], np.bool_)

    ours = [next((word for word in a if word not in b), a[-1]) for a, b in names]
    theirs = [next((word for word in b if word not in a), b[-1]) for a, b in names]
    adds_head, adds_modifier = holds(lambda a, b: a == b[:-1]), holds(lambda a, b: a == b[1:])
    adds, same_head = adds_head | adds_modifier, holds(lambda a, b: a[-1] == b[-1])
    swaps = ~is_form & holds(lambda a, b: len(a) == len(b) and sum(map(str.__ne__, a, b)) == 1)
    nearness = (meanings.phrase_vectors(ours) * meanings.phrase_vectors(theirs)).sum(axis=1) - 0.6
    is_cognate = swaps & np.array(
        [a[: max(5, len(a) - 4)] == b[: max(5, len(a) - 4)] for a, b in zip(ours, theirs, strict=True)],
        np.bool_,
    )
    carries = 2 * UNIT * meanings.tables["carrier"][meanings.rows(keys_of(theirs)), 0] - 1

    # A task and its tool count as of one kind. The person who does the task does not.
    kinds = np.column_stack([survey.kind_chances[:, :2].sum(axis=1), survey.kind_chances[:, 2:]])
    of_one_kind = np.minimum(kinds[short], kinds[long]).sum(axis=1) - 0.5
    # Writers list things that differ, and never two names for one thing.
    listed = survey.company.listed + survey.company.listed.T
    side_by_side = np.asarray(listed[first, second]) if len(first) else np.zeros(0)
    # A name with no rival kinds needs no modifier: there is no speech recognition but the automatic.
    rivals = np.bincount(short, adds_modifier * documents[long], len(documents))[short] / documents[long] - 1
    acronyms: defaultdict[str, set[str]] = defaultdict(set)
    for sense in survey.acronyms.senses:
        acronyms[concept_id(sense.long_form)].add(sense.acronym)
    return {
        "is_form": is_form,
        "form_of_a_word": is_form & (lengths[long] == 1),
        "form_of_a_modifier": is_form & (same_head | (lengths[short] < lengths[long])),
        "form_nearness": is_form * nearness * (lengths[short] == lengths[long]),
        "form_company": is_form * company,
        "form_kind": (is_form | is_cognate) * of_one_kind,
        "adds_head": adds_head,
        "head_carries": adds_head * carries,
        "head_kind": adds_head * of_one_kind,
        "head_of_a_tool": adds_head * carries * (survey.kind_chances[short, :2].sum(axis=1) - 0.5),
        "head_completes": adds_head
        * np.log((counts["alone"][short] + 1) / (0.3 * counts["uses"][short] + 2)),
        "adds_modifier": adds_modifier,
        "modifier_carries": adds_modifier * carries,
        "modifier_rivals": adds_modifier * np.log(rivals.clip(min=0) + 0.3),
        "adds_to_a_word": adds & (lengths[short] == 1) & ~survey.is_name[short],
        "adds_company": adds * company,
        "adds_share": adds * np.log(documents[second] / documents[first]) / 2,
        "swaps": swaps,
        "swaps_modifier": swaps & same_head & ~is_cognate,
        "swaps_a_word": swaps & (lengths[long] == 1),
        "swap_is_cognate": is_cognate,
        "swap_nearness": swaps * 2 * nearness,
        "swap_company": swaps * company,
        "reorders": ~is_form
        & holds(lambda a, b: sorted(a) == sorted(b) and FUNCTION_WORDS.isdisjoint(a) and len(a) > 2),
        "share_an_acronym": holds(lambda a, b: acronyms["-".join(a)] & acronyms["-".join(b)]),
        "listed": np.log1p(100 * side_by_side / (documents[second] + 10)),
        "papers": np.log(documents[second]) / 3 - 1,
    }


def _misspellings(survey: Survey, is_term: Mask) -> tuple[Indices, Indices]:
    """Phrases that would be a term, but for one letter of a word that is rare here and in no vocabulary."""
    from rapidfuzz.distance import OSA

    holds, words = survey.words
    papers = np.zeros(len(words), np.int64)
    np.maximum.at(papers, holds.indices, np.repeat(survey.counts["documents"], np.diff(holds.indptr)))
    is_long = np.array([len(word) >= _LETTERS and word.isalpha() for word in words], np.bool_)
    is_known = shipped_meanings().rows(keys_of(words)) >= 0
    # Only inner letters count, since prefixes and endings make other words: "atypical", "phonetic".
    usual: defaultdict[str, list[int]] = defaultdict(list)
    for row in np.flatnonzero(is_long & (papers >= 2 * _RARER)).tolist():
        usual[words[row][:1] + words[row][-2:]].append(row)
    right = {}
    for row in np.flatnonzero(is_long & ~is_known & (papers <= _LEAST_PAPERS)).tolist():
        word = words[row]
        for other in usual[word[:1] + word[-2:]]:
            # One letter for another also does: "alkane", "alkene".
            is_slip = len(words[other]) != len(word) or sorted(words[other]) == sorted(word)
            if is_slip and papers[other] >= _RARER * papers[row] and OSA.distance(word, words[other]) == 1:
                right[word] = words[other]
    slips = np.flatnonzero((holds @ np.array([word in right for word in words]) > 0) & ~survey.is_name)
    mended = ["".join(right.get(word, word) for word in survey.ids[row].split("-")) for row in slips]
    meant = survey.index.find(keys_of(mended))
    is_meant = (meant >= 0) & is_term[meant]
    return slips[is_meant], meant[is_meant]
