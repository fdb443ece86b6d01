"""A concept's kind, from the words of its name and the words around its uses."""

from collections.abc import Sequence

import numpy as np

from conceptatlas_ml.phrases.background import Values
from conceptatlas_ml.phrases.candidates import continues_sentence, following
from conceptatlas_ml.phrases.ids import KINDS
from conceptatlas_ml.phrases.meanings import UNIT, shipped_meanings, words_held
from conceptatlas_ml.phrases.stream import WordStream
from conceptatlas_ml.phrases.tags import Place, Tag
from conceptatlas_ml.phrases.tokens import Indices, Mask
from conceptatlas_ml.small_models import Features, shipped_model

# Scores for each kind by the words before a use, and by the head that follows it; then 1 if there is such a head.
CUES = 2 * len(KINDS) + 1
Which = Indices | slice
ALL = slice(None)


def words_before(stream: WordStream, firsts: Indices) -> Indices:
    """Two rows: the positions of the two words before the phrase that holds each use, or -1."""
    positions = np.arange(len(stream.words))
    is_within = (stream.places == Place.INSIDE) | (np.roll(stream.tags, 1) == Tag.DETERMINER)
    openings = np.maximum.accumulate(np.where(is_within, 0, positions))[firsts]
    before = np.stack([openings - 1, openings - 2]).clip(min=-1)
    return np.where(stream.sentences[before] == stream.sentences[firsts], before, -1)


def kind_cues(stream: WordStream, firsts: Indices, ends: Indices) -> Indices:
    """Uses by CUES, in whole units: "on the" and "corpus" both speak for data."""
    meanings = shipped_meanings()
    rows = np.append(meanings.rows(stream.vocabulary_keys)[stream.words], -1)
    before = np.add(*meanings.tables["before"].take(rows[words_before(stream, firsts)], 0), dtype=np.int32)
    goes_on = (stream.places == Place.INSIDE) & continues_sentence(stream.sentences)
    has_head = following(goes_on & ~following(goes_on))[ends - 1]
    after = meanings.tables["head"].take(np.where(has_head, rows[ends], -1), 0)
    return np.column_stack([before, after, has_head])


def kind_features(
    ids: Sequence[str], is_name: Mask, cues: Indices, uses: Indices, which: Which = ALL
) -> Features:
    """`cues` is summed over the `uses` of each id that `which` picks. The letters of a name, as BLEU, say little."""
    meanings = shipped_meanings()
    holds, words = words_held(ids)
    rows, lengths = meanings.rows_or_endings(words), np.diff(holds.indptr)[:, None]
    # In "bag of words", the head comes first. A version's number is none.
    heads = [each.partition("-of-")[0].rstrip("0123456789-").rpartition("-")[2] for each in ids]
    head = UNIT * meanings.tables["head"][meanings.rows_or_endings(heads)]
    modifiers = UNIT * (holds @ meanings.tables["modifier"][rows].astype(np.float64)) / lengths
    head, modifiers, lengths, is_name = head[which], modifiers[which], lengths[which], is_name[which]
    before = UNIT * cues[:, : len(KINDS)] / (uses[:, None] + 2)
    after = UNIT * cues[:, len(KINDS) : -1] / (cues[:, -1:] + 0.1 * uses[:, None] + 1)
    name = is_name[:, None].astype(np.float64)
    groups: dict[str, Values] = {
        "head": head * (1 - name),
        "words": modifiers * (1 - name),
        "before": before * (1 - name),
        "after": after * (1 - name),
        "name_head": head * name,
        "name_before": before * name,
        "name_after": after * name,
    }
    features = {
        f"{group}_{kind}": values[:, column]
        for group, values in groups.items()
        for column, kind in enumerate(KINDS)
    }
    return features | {"is_name": name[:, 0], "is_word": lengths[:, 0] == 1}


def kind_chances(
    ids: Sequence[str], is_name: Mask, cues: Indices, uses: Indices, which: Which = ALL
) -> Values:
    """Concepts by KINDS."""
    return shipped_model("phrases", "kinds").chances(kind_features(ids, is_name, cues, uses, which))
