"""A corpus's terms: their names, acronyms, frequencies and termhood."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas_ml.phrases import senses
from conceptatlas_ml.phrases import termhood as scoring
from conceptatlas_ml.phrases.acronyms import Acronyms
from conceptatlas_ml.phrases.background import KeyedTable, Values, shipped_background
from conceptatlas_ml.phrases.folding import fold_empty_heads
from conceptatlas_ml.phrases.ideas import with_ideas
from conceptatlas_ml.phrases.ids import IS_TERM, concept_id
from conceptatlas_ml.phrases.keys import KeyIndex, keys_of
from conceptatlas_ml.phrases.survey import Survey, survey_corpus
from conceptatlas_ml.phrases.synonyms import standing_for
from conceptatlas_ml.phrases.tokens import Indices, Mask

TERM_SCHEMA = pa.schema(
    {
        "id": pa.string(),
        # The id of the term that stands for it, mostly its own. Its documents, termhood and kind are that one's.
        "concept": pa.string(),
        "name": pa.string(),
        "aliases": pa.list_(pa.string()),
        "documents": pa.int32(),
        "termhood": pa.float32(),
        # A place in KINDS.
        "kind": pa.uint8(),
        # Whether its words belong together wherever they meet, whatever the tagger says.
        "is_cohesive": pa.bool_(),
        # Whether it counts as used when it stands inside a longer phrase.
        "is_nestable": pa.bool_(),
        # What tells its other senses apart: see `senses`.
        "is_everyday": pa.bool_(),
        "has_capitals": pa.bool_(),
        "since": pa.int32(),
    }
)
# Finding mentions needs no name.
USED_COLUMNS = [name for name in TERM_SCHEMA.names if name not in ("name", "aliases")]
# Phrases that stand for another term: "BERT model", and the long form of BERT.
REDIRECT_SCHEMA = pa.schema({"id": pa.string(), "target": pa.string(), "drops_head": pa.bool_()})
# The least termhood at which a word, or a longer phrase, counts as used inside another phrase.
_NESTED_WORD = 0.3
_NESTED_PHRASE = 0.2
_FRAGMENT_DISCOUNT = 0.4
# From this termhood on, being capitalised in mid-sentence makes a term. "Figure" and "Section" stay below it.
_NAME_TERMHOOD = 0.3
_MERGED_TERMHOOD = 0.45
_EVERYDAY_TERMHOOD = 0.15
_OWN_KIND = 15


@dataclass(frozen=True)
class KnownPhrases:
    """What the corpus knows, and then what the training text adds. Arrays end in an entry for row -1."""

    index: KeyIndex
    # Of the concepts that the phrases stand for.
    ids: pa.Array
    termhood: Values
    kind: Indices
    documents: Values
    is_everyday: Mask
    has_capitals: Mask
    since: Values
    is_cohesive: Mask
    is_nestable: Mask
    drops_head: Mask

    @cached_property
    def concepts(self) -> Indices:
        """Equal numbers for the phrases of one concept."""
        return np.append(self.ids.dictionary_encode().indices.to_numpy(), len(self.ids)).astype(np.int64)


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

    def lacking(self, ids: pa.Array) -> pa.Array:
        """Those of the ids that are no term's."""
        rows = self._terms.index.find(keys_of(ids))
        same_letters = self._terms.table["id"].take(pa.array(rows, mask=rows < 0))
        return ids.filter(pc.not_equal(same_letters, ids).fill_null(True).combine_chunks())

    def concept_of(self, identifier: str) -> str:
        """The id that stands for this one."""
        (row,) = self._terms.index.find(keys_of([identifier]))
        return identifier if row < 0 else str(self._terms.table["concept"][row].as_py())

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
        shipped_termhood = shipped.table["termhood"].to_numpy()
        plain = scoring.termhood(shipped.ids, shipped.table["evidence"].to_numpy(), background)
        shipped_drops_head = shipped.table["drops_head"].to_numpy()
        shipped_is_term = (shipped_termhood >= IS_TERM) & ~shipped_drops_head
        concepts = terms.table["concept"].combine_chunks()
        targets = terms.index.find(keys_of(redirects.table["target"].combine_chunks()))
        drops_head = redirects.table["drops_head"].to_numpy()

        def stacked(column: str, from_shipped: Values | Mask | int = 0) -> Values:
            own = terms.table[column].to_numpy()
            return np.concatenate(
                [own[targets], own, np.broadcast_to(from_shipped, len(shipped.ids)), [0]]
            ).astype(np.float64)

        is_cohesive = stacked("is_cohesive", shipped.table["is_cohesive"].to_numpy() & shipped_is_term) > 0
        is_cohesive[: len(targets)] = ~drops_head
        is_nestable = stacked("is_nestable", shipped_is_term) > 0
        is_nestable[: len(targets)] &= ~drops_head
        return KnownPhrases(
            index=KeyIndex(np.concatenate([redirects.keys, terms.keys, shipped.keys])),
            ids=pa.concat_arrays([concepts.take(targets), concepts, shipped.table["id"].combine_chunks()]),
            kind=stacked("kind", shipped.table["kind"].to_numpy()).astype(np.int64),
            documents=stacked("documents"),
            is_everyday=stacked("is_everyday", _is_everyday(plain, shipped_termhood)) > 0,
            has_capitals=stacked("has_capitals") > 0,
            since=stacked("since"),
            termhood=stacked("termhood", shipped_termhood),
            is_cohesive=is_cohesive,
            is_nestable=is_nestable,
            drops_head=np.concatenate(
                [drops_head, np.zeros(len(concepts), np.bool_), shipped_drops_head, [False]]
            ),
        )


@dataclass(frozen=True)
class Weighed:
    """For each phrase of a survey."""

    termhood: Values
    # An everyday word that is also an idea, so that a use in passing is probably not of the idea.
    is_everyday: Mask
    # The stem of a phrase with an empty head, or -1.
    folded_into: Indices
    may_merge: Mask


def plain_termhood(survey: Survey) -> Values:
    background, counts = shipped_background(), survey.counts
    evidence = scoring.log_odds(survey.features, scoring.shipped_coefficients())
    evidence = scoring.with_background(evidence, counts["documents"], survey.ids, background)
    termhood = scoring.termhood(survey.ids, evidence, background)
    # In a small corpus there is little other evidence for a name such as Transformer.
    is_name = counts["capitalised"] >= np.maximum(0.8 * counts["body_uses"], 5)
    termhood[is_name & (termhood >= _NAME_TERMHOOD) & (termhood < IS_TERM)] = IS_TERM
    termhood[survey.is_fragment] *= _FRAGMENT_DISCOUNT
    return termhood


def _is_everyday(plain: Values, termhood: Values) -> Mask:
    return (plain < _EVERYDAY_TERMHOOD) & (termhood >= _MERGED_TERMHOOD)


def weighed(survey: Survey) -> Weighed:
    plain = plain_termhood(survey)
    termhood, folded_into = with_ideas(survey, plain), fold_empty_heads(survey, plain, shipped_background())
    may_merge = (termhood >= _MERGED_TERMHOOD) & ~survey.is_fragment & (folded_into < 0)
    return Weighed(termhood, _is_everyday(plain, termhood), folded_into, may_merge)


def learn_lexicon(parses: Iterable[pa.Table]) -> Lexicon:
    """From the English rows, all at once."""
    return lexicon_of(survey_corpus(parses, shipped_background()))


def lexicon_of(survey: Survey) -> Lexicon:
    background, found = shipped_background(), weighed(survey)
    standing = standing_for(survey, found.may_merge)
    is_folded, is_merged = found.folded_into >= 0, standing != np.arange(len(standing))
    termhood = found.termhood.copy()
    np.maximum.at(termhood, standing, found.termhood)
    termhood, documents = termhood[standing], survey.company.documents_of_groups(standing)[standing]

    redirects = [
        (survey.ids[row], survey.ids[found.folded_into[row]], True) for row in np.flatnonzero(is_folded)
    ]
    aliases: defaultdict[int, list[str]] = defaultdict(list)
    for row, long_form, acronym in _acronym_rows(survey):
        is_long_form = concept_id(acronym) == survey.ids[row]
        aliases[standing[row]].append(long_form if is_long_form else acronym)
        if is_long_form:
            redirects.append((concept_id(long_form), survey.ids[row], False))
    own_documents = survey.counts["documents"]
    is_common_wording = own_documents >= np.maximum(0.04 * own_documents[found.folded_into], 3)
    for row in sorted(
        np.flatnonzero(is_merged | (is_folded & is_common_wording)).tolist(),
        key=lambda row: -own_documents[row],
    ):
        aliases[standing[found.folded_into[row] if is_folded[row] else row]] += [
            survey.names[row],
            *survey.variants[row],
        ]

    shipped_rows = background.terms.index.find(survey.keys)
    known_cohesive = background.terms.values("is_cohesive", shipped_rows) > 0
    # The training text shows more of a term that is rare here.
    defers = (shipped_rows >= 0) & (documents < _OWN_KIND) & survey.is_name
    kinds = np.where(
        defers, background.terms.values("kind", shipped_rows), survey.kind_chances.argmax(axis=1)
    )
    columns = {
        "id": survey.ids,
        "concept": [survey.ids[row] for row in standing.tolist()],
        "name": survey.names,
        "aliases": [
            list(dict.fromkeys(aliases[row] + more)) if row in aliases else more
            for row, more in enumerate(survey.variants)
        ],
        "documents": documents,
        "termhood": termhood.astype(np.float32),
        "kind": kinds[standing].astype(np.uint8),
        "is_cohesive": (survey.is_cohesive | known_cohesive) & (termhood >= IS_TERM) & ~found.is_everyday,
        "is_nestable": (termhood >= np.where(survey.is_word, _NESTED_WORD, _NESTED_PHRASE))
        & ~survey.is_fragment,
        "is_everyday": found.is_everyday,
        "has_capitals": senses.clashes_with_a_word(survey, termhood),
        "since": senses.first_years(survey, termhood, found.is_everyday),
    }
    return Lexicon(
        terms=pa.table(columns, TERM_SCHEMA).filter(~is_folded),
        redirects=pa.Table.from_pylist(
            [dict(zip(REDIRECT_SCHEMA.names, r, strict=True)) for r in redirects], REDIRECT_SCHEMA
        ),
        acronyms=survey.acronyms.table,
        documents=survey.documents,
    )


def _acronym_rows(survey: Survey) -> Iterator[tuple[int, str, str]]:
    """The term, the long form and the acronym of each sense that is no rare whim, commonest first."""
    meanings = sorted(survey.acronyms.senses, key=lambda sense: -sense.documents)
    meant = [concept_id(sense.acronym if sense.is_name else sense.long_form) for sense in meanings]
    for row, sense in zip(survey.index.find(keys_of(meant)).tolist(), meanings, strict=True):
        if row < 0:
            continue
        usual = max(0.05 * survey.defined[row], min(0.01 * survey.counts["documents"][row], 5))
        if sense.is_name or sense.documents >= usual:
            yield row, sense.long_form, sense.acronym
