"""Which mentions of a text that is not English count."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_ml.phrases.ids import IS_TERM
from conceptatlas_ml.phrases.lexicon import Lexicon

# A well-known term is at least thirty times as common as one that the lexicon has never met.
_LESS_IDF = np.log(30)


def trusted_mentions(mentions: pa.Table, languages: pa.ChunkedArray, lexicon: Lexicon) -> pa.Table:
    """Without a tagger, most phrases of running text are junk. So keep the title's, and well-known terms.

    A text whose title names nothing keeps them all.
    """
    rows, in_title = mentions["row"].to_numpy().astype(np.int64), mentions["sentence"].to_numpy() == 0
    is_foreign = ~np.asarray(pc.is_in(languages, value_set=pa.array(["en", "und"])))
    doubted = np.flatnonzero(is_foreign[rows] & np.isin(rows, rows[in_title]))
    if not len(doubted):
        return mentions
    coded = mentions["concept"].take(doubted).combine_chunks().dictionary_encode()
    ids, concepts = coded.dictionary.to_pylist(), coded.indices.to_numpy()
    keys = rows[doubted] * len(ids) + concepts
    is_known = lexicon.idf(ids) <= lexicon.idf([""])[0] - _LESS_IDF
    is_term = is_known[concepts] & (mentions["termhood"].to_numpy()[doubted] >= IS_TERM)
    kept = np.ones(len(mentions), np.bool_)
    kept[doubted] = is_term | np.isin(keys, keys[in_title[doubted]])
    # Nested terms are placed by the phrase around them, so that stays, but as no concept.
    termhood = np.where(kept, mentions["termhood"].to_numpy(), 0)
    return mentions.set_column(mentions.column_names.index("termhood"), "termhood", [termhood])
