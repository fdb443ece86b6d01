"""A corpus's terms: their names, acronyms, frequencies and termhood."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from conceptatlas_ml.phrases import termhood as scoring
from conceptatlas_ml.phrases.acronyms import Acronyms
from conceptatlas_ml.phrases.background import KeyedTable, Values, shipped_background
from conceptatlas_ml.phrases.folding import fold_empty_heads
from conceptatlas_ml.phrases.ids import IS_TERM, concept_id
from conceptatlas_ml.phrases.keys import KeyIndex, keys_of
from conceptatlas_ml.phrases.survey import Survey, survey_corpus
from conceptatlas_ml.phrases.tokens import Mask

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
# The least termhood at which a word, or a longer phrase, counts as used inside another phrase.
_NESTED_WORD = 0.3
_NESTED_PHRASE = 0.2
_FRAGMENT_DISCOUNT = 0.4
# From this termhood on, being capitalised in mid-sentence makes a term. "Figure" and "Section" stay below it.
_NAME_TERMHOOD = 0.3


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
            [ids[row] for row in unseen.tolist()], np.zeros(len(unseen)), shipped_background()
        )
        return scores

    @cached_property
    def known(self) -> KnownPhrases:
        background, terms, redirects = shipped_background(), self._terms, self._redirects
        shipped = background.terms
        shipped_termhood = scoring.termhood(shipped.ids, shipped.table["evidence"].to_numpy(), background)
        shipped_drops_head = shipped.table["drops_head"].to_numpy()
        shipped_is_term = (shipped_termhood >= IS_TERM) & ~shipped_drops_head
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
            drops_head=np.concatenate(
                [drops_head, np.zeros(len(terms.ids), np.bool_), shipped_drops_head, [False]]
            ),
        )


def learn_lexicon(parses: Iterable[pa.Table]) -> Lexicon:
    """Learn from the English rows. The shards are read three times; a one-shot iterator is held in memory."""
    background = shipped_background()
    survey = survey_corpus(parses, background)
    counts = survey.counts
    evidence = scoring.log_odds(survey.features, scoring.shipped_coefficients())
    evidence = scoring.with_background(evidence, counts["documents"], survey.ids, background)
    termhood = scoring.termhood(survey.ids, evidence, background)
    # In a small corpus there is little other evidence for a name such as Transformer.
    is_name = (counts["capitalised"] >= np.maximum(0.8 * counts["body_uses"], 5)) & (
        termhood >= _NAME_TERMHOOD
    )
    termhood[is_name] = np.maximum(termhood[is_name], IS_TERM)
    termhood[survey.is_fragment] *= _FRAGMENT_DISCOUNT

    folded_into = fold_empty_heads(survey, termhood, background)
    redirects = [
        (survey.ids[row], survey.ids[folded_into[row]], True) for row in np.flatnonzero(folded_into >= 0)
    ]
    aliases: defaultdict[int, list[str]] = defaultdict(list)
    for row, long_form, acronym in _acronym_rows(survey):
        is_long_form = concept_id(acronym) == survey.ids[row]
        aliases[row].append(long_form if is_long_form else acronym)
        if is_long_form:
            redirects.append((concept_id(long_form), survey.ids[row], False))
    is_common_wording = counts["documents"] >= np.maximum(0.04 * counts["documents"][folded_into], 3)
    for row in np.flatnonzero((folded_into >= 0) & is_common_wording).tolist():
        aliases[folded_into[row]].append(survey.names[row])

    shipped_rows = background.terms.index.find(keys_of(survey.ids))
    known_cohesive = background.terms.values("is_cohesive", shipped_rows) > 0
    is_word = np.array(["-" not in term_id for term_id in survey.ids], np.bool_)
    columns = {
        "id": survey.ids,
        "name": survey.names,
        "aliases": [
            list(dict.fromkeys(aliases.get(row, []) + more)) for row, more in enumerate(survey.variants)
        ],
        "documents": counts["documents"],
        "termhood": termhood.astype(np.float32),
        "is_cohesive": (survey.is_cohesive | known_cohesive) & (termhood >= IS_TERM),
        "is_nestable": (termhood >= np.where(is_word, _NESTED_WORD, _NESTED_PHRASE)) & ~survey.is_fragment,
    }
    return Lexicon(
        terms=pa.table(columns, TERM_SCHEMA).filter(folded_into < 0),
        redirects=pa.Table.from_pylist(
            [dict(zip(REDIRECT_SCHEMA.names, r, strict=True)) for r in redirects], REDIRECT_SCHEMA
        ),
        acronyms=survey.acronyms.table,
        documents=survey.documents,
    )


def _acronym_rows(survey: Survey) -> Iterator[tuple[int, str, str]]:
    """The term, the long form and the acronym of each sense that is no rare whim, commonest first."""
    senses = sorted(survey.acronyms.senses, key=lambda sense: -sense.documents)
    meant = [concept_id(sense.acronym if sense.is_name else sense.long_form) for sense in senses]
    for row, sense in zip(KeyIndex(keys_of(survey.ids)).find(keys_of(meant)).tolist(), senses, strict=True):
        if row < 0:
            continue
        usual = max(0.05 * survey.defined[row], min(0.01 * survey.counts["documents"][row], 5))
        if sense.is_name or sense.documents >= usual:
            yield row, sense.long_form, sense.acronym
