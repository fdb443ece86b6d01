"""A corpus's terms: their names, acronyms, frequencies and termhood."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from conceptatlas_ml.phrases import termhood as scoring
from conceptatlas_ml.phrases.acronyms import Acronyms
from conceptatlas_ml.phrases.background import KeyedTable, Values, shipped_background
from conceptatlas_ml.phrases.keys import KeyIndex, keys_of
from conceptatlas_ml.phrases.naming import concept_id
from conceptatlas_ml.phrases.survey import Survey, survey_corpus
from conceptatlas_ml.phrases.tokens import Indices, Mask

TERM_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        "name": pa.string(),
        "aliases": pa.list_(pa.string()),
        "documents": pa.int32(),
        "termhood": pa.float32(),
        # Whether its words belong together wherever they meet, whatever the tagger says.
        "is_cohesive": pa.bool_(),
        # Whether it counts as used when it stands inside a longer phrase.
        "is_nestable": pa.bool_(),
    }
)
# Phrases that stand for another term: "BERT model", and the long form of BERT.
REDIRECT_SCHEMA = pa.schema({"id": pa.string(), "target": pa.string(), "drops_head": pa.bool_()})
IS_TERM = 0.5
_NESTED_TERMHOOD = 0.2


@dataclass(frozen=True)
class KnownPhrases:
    """What the corpus knows, and then what the training text adds. Arrays end in an entry for row -1."""

    index: KeyIndex
    ids: list[str]
    termhood: Values
    is_cohesive: Mask
    is_nestable: Mask
    drops_head: Mask


class Lexicon:
    def __init__(self, terms: pa.Table, redirects: pa.Table, acronyms: pa.Table, documents: int) -> None:
        self._terms = KeyedTable(terms)
        self._redirects = KeyedTable(redirects)
        self.acronyms = Acronyms(acronyms)
        # The number of English papers that it was learned from.
        self.documents = documents

    @classmethod
    def starter(cls) -> "Lexicon":
        """The lexicon of no corpus, which knows only what the training text taught."""
        return learn_lexicon([])

    @classmethod
    def from_tables(cls, tables: Mapping[str, pa.Table]) -> "Lexicon":
        return cls(
            tables["terms"], tables["redirects"], tables["acronyms"], tables["corpus"]["documents"][0].as_py()
        )

    def to_tables(self) -> dict[str, pa.Table]:
        return {
            "terms": self._terms.table,
            "redirects": self._redirects.table,
            "acronyms": self.acronyms.table,
            "corpus": pa.table({"documents": [self.documents]}),
        }

    def idf(self, ids: Sequence[str]) -> Values:
        """The natural logarithm of each id's rarity, above 0. A small corpus leans on the training text."""
        background, keys = shipped_background(), keys_of(ids)
        usual_share = (
            background.terms.values("documents", background.terms.index.find(keys), 1) / background.documents
        )
        documents = self._terms.values("documents", self._terms.index.find(keys), min(self.documents, 1))
        borrowed = 100
        return -np.log((documents + borrowed * usual_share) / (self.documents + borrowed + 1))

    def termhood(self, ids: Sequence[str]) -> Values:
        """From 0 to 1, for any id. From 0.5 on, a researcher would name it as a concept."""
        rows = self.known.index.find(keys_of(ids))
        scores = self.known.termhood[rows]
        unseen = np.flatnonzero(rows < 0)
        scores[unseen] = scoring.termhood(
            [ids[row] for row in unseen], np.zeros(len(unseen)), shipped_background()
        )
        return scores

    @cached_property
    def known(self) -> KnownPhrases:
        background, terms, redirects = shipped_background(), self._terms, self._redirects
        shipped = background.terms
        shipped_termhood = scoring.termhood(shipped.ids, shipped.table["evidence"].to_numpy(), background)
        shipped_is_term = shipped_termhood >= IS_TERM
        target_ids = redirects.table["target"].to_pylist()
        targets = terms.index.find(keys_of(target_ids))
        drops_head = redirects.table["drops_head"].to_numpy()

        def stacked(column: str, from_shipped: Values | Mask) -> Values:
            own = terms.table[column].to_numpy()
            return np.concatenate([own[targets], own, from_shipped, [0]]).astype(np.float64)

        is_cohesive = stacked("is_cohesive", shipped.table["is_cohesive"].to_numpy() & shipped_is_term) > 0
        is_cohesive[: len(targets)] = ~drops_head
        is_nestable = stacked("is_nestable", shipped_is_term) > 0
        is_nestable[: len(targets)] &= ~drops_head
        return KnownPhrases(
            index=KeyIndex(np.concatenate([redirects.keys, terms.keys, shipped.keys])),
            ids=[*target_ids, *terms.ids, *shipped.ids],
            termhood=stacked("termhood", shipped_termhood),
            is_cohesive=is_cohesive,
            is_nestable=is_nestable,
            drops_head=np.pad(drops_head, (0, len(terms.ids) + len(shipped.ids) + 1)),
        )


def learn_lexicon(parses: Iterable[pa.Table]) -> Lexicon:
    """Learn from the English rows. The shards are read three times; a one-shot iterator is held in memory."""
    background = shipped_background()
    survey = survey_corpus(parses, background)
    counts = survey.counts
    evidence = scoring.log_odds(survey.features, scoring.shipped_coefficients())
    evidence = scoring.with_background(evidence, counts["documents"], survey.ids, background)
    termhood = scoring.termhood(survey.ids, evidence, background)

    folded_into = _fold_empty_heads(survey, termhood)
    redirects = [
        (survey.ids[row], survey.ids[folded_into[row]], True) for row in np.flatnonzero(folded_into >= 0)
    ]
    aliases: defaultdict[int, list[str]] = defaultdict(list)
    for row, long_form, acronym in _acronym_rows(survey, folded_into):
        is_long_form = concept_id(acronym) == survey.ids[row]
        aliases[row].append(long_form if is_long_form else acronym)
        if is_long_form:
            redirects.append((concept_id(long_form), survey.ids[row], False))
    for row in np.flatnonzero((folded_into >= 0) & (counts["documents"] >= 3)):
        aliases[folded_into[row]].append(survey.names[row])

    shipped_rows = background.terms.index.find(keys_of(survey.ids))
    known_cohesive = background.terms.values("is_cohesive", shipped_rows) > 0
    columns = {
        "id": survey.ids,
        "name": survey.names,
        "aliases": [
            list(dict.fromkeys(aliases.get(row, []) + more)) for row, more in enumerate(survey.variants)
        ],
        "documents": counts["documents"],
        "termhood": termhood.astype(np.float32),
        "is_cohesive": (is_cohesive(survey) | known_cohesive) & (termhood >= IS_TERM),
        "is_nestable": (termhood >= _NESTED_TERMHOOD) & ~is_fragment(survey),
    }
    return Lexicon(
        terms=pa.table(columns, TERM_SCHEMA).filter(folded_into < 0),
        redirects=pa.Table.from_pylist(
            [dict(zip(REDIRECT_SCHEMA.names, r, strict=True)) for r in redirects], REDIRECT_SCHEMA
        ),
        acronyms=survey.acronyms.table,
        documents=survey.documents,
    )


def is_cohesive(survey: Survey) -> Mask:
    counts = survey.counts
    often_whole = (counts["alone"] >= 2) & (counts["unbroken"] >= 0.25 * counts["uses"])
    often_repeated = (counts["repeated"] >= 3) & (counts["repeated"] >= 0.3 * counts["full_documents"])
    return often_whole | often_repeated | (survey.defined > 0)


def is_fragment(survey: Survey) -> Mask:
    """Phrases that are hardly used but as a part of longer ones: "neural machine", "random field"."""
    counts = survey.counts
    alone = counts["alone"] / counts["uses"]
    is_broken = counts["unbroken"] < 0.25 * counts["uses"]
    is_part = ((survey.bound > 0.75) & (alone < 0.2)) | ((alone < 0.03) & ~is_broken)
    fragments: Mask = (is_part | (is_broken & ~is_cohesive(survey))) & (
        survey.defined < 0.1 * counts["documents"]
    )
    return fragments


def _fold_empty_heads(survey: Survey, termhood: Values) -> Indices:
    """For each phrase like "BERT model", the row of its stem; -1 for the rest, such as "language model"."""
    parts = [term_id.rpartition("-") for term_id in survey.ids]
    stems = KeyIndex(keys_of(survey.ids)).find(keys_of([stem.removesuffix("-based") for stem, _, _ in parts]))
    has_empty_head = (
        shipped_background().of_words("is_empty_head", keys_of([head for _, _, head in parts])) > 0
    )
    alone, documents = survey.counts["alone"], survey.counts["documents"]
    is_common_word = np.array([name.isalpha() and name.islower() for name in survey.names], np.bool_)
    stem_leads = alone[stems] >= np.where(is_common_word[stems], 3, 0.8) * alone
    stem_is_term = termhood[stems] >= np.where(is_common_word[stems], np.maximum(termhood, 0.7), IS_TERM)
    has_own_acronym = survey.defined >= np.maximum(0.05 * documents, 1)
    folds = has_empty_head & (stems >= 0) & stem_leads & stem_is_term & ~has_own_acronym
    # A stem must itself stay a term.
    return np.where(folds & ~folds[stems], stems, -1)


def _acronym_rows(survey: Survey, folded_into: Indices) -> list[tuple[int, str, str]]:
    """The term, the long form and the acronym of each sense that is more than one paper's whim, commonest first."""
    senses = sorted(survey.acronyms.senses, key=lambda sense: -sense.documents)
    meant = [concept_id(sense.acronym if sense.is_name else sense.long_form) for sense in senses]
    rows = KeyIndex(keys_of(survey.ids)).find(keys_of(meant)).tolist()
    return [
        (row if folded_into[row] < 0 else int(folded_into[row]), sense.long_form, sense.acronym)
        for row, sense in zip(rows, senses, strict=True)
        if row >= 0
        and (sense.is_name or sense.documents >= 0.05 * survey.defined[row])
        and (sense.documents > 1 or sense.is_default or survey.counts["documents"][row] < 20)
    ]
