"""Pronouns and lemmas: what a full parser adds to a table of parses, and what that does to mentions."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from conceptatlas_ml.phrases.ids import concept_id
from conceptatlas_ml.phrases.tags import word_set

# Columns that follow those of PARSE_SCHEMA. Places are characters, since words may be split later.
EXTRA_SCHEMA = pa.schema(
    {
        # The verbs and adjectives that differ from their lemmas.
        "lemmas": pa.list_(pa.struct({"start": pa.int32(), "lemma": pa.string()})),
        # `head` is the start of the main noun of the phrase that the pronoun stands for.
        "pronouns": pa.list_(
            pa.struct({"start": pa.int32(), "end": pa.int32(), "sentence": pa.int32(), "head": pa.int32()})
        ),
    }
)
# "We" and "you" are the authors and their readers, never a concept.
THIRD_PERSON = word_set(
    "it its itself they them their theirs themselves he him his himself she her hers herself"
)

Mention = dict[str, Any]


@dataclass(frozen=True, order=True)
class Reference:
    """One member of a coreference chain, with the position of its main word among the text's words."""

    head: int
    word: str
    penn_tag: str


def antecedents(chains: Iterable[Iterable[Reference]]) -> dict[int, int]:
    """For each pronoun's position, that of its chain's nearest noun before it, or else of the first after."""
    found = {}
    for chain in map(sorted, chains):
        nouns = [member.head for member in chain if member.penn_tag.startswith("NN")]
        for member in chain:
            if nouns and member.penn_tag.startswith("PRP") and member.word.lower() in THIRD_PERSON:
                found[member.head] = max((noun for noun in nouns if noun < member.head), default=nouns[0])
    return dict(sorted(found.items()))


def with_lemmas_and_pronouns(mentions: pa.Table, parses: pa.Table) -> pa.Table:
    """Verbs and adjectives under their lemmas, and each pronoun as one more mention of its phrase's concept."""
    by_text: list[list[Mention]] = [[] for _ in range(len(parses))]
    for mention in mentions.to_pylist():
        by_text[mention["row"]].append(mention)
    merged = []
    extras = (parses[name].to_pylist() for name in EXTRA_SCHEMA.names)
    for found, lemmas, pronouns in zip(by_text, *extras, strict=True):
        lemma_at = {each["start"]: each["lemma"] for each in lemmas}
        merged += [_lemmatised(mention, lemma_at.get(mention["start"])) for mention in found]
        merged += _pronoun_mentions(found, pronouns)
    return pa.Table.from_pylist(merged, mentions.schema)


def _lemmatised(mention: Mention, lemma: str | None) -> Mention:
    if lemma is None or mention["word_class"] == "noun" or not concept_id(lemma):
        return mention
    return mention | {"concept": concept_id(lemma), "spelling": lemma}


def _pronoun_mentions(mentions: Sequence[Mention], pronouns: Sequence[dict[str, int]]) -> list[Mention]:
    """They keep the phrase's spelling, so that no concept is ever named "it"."""
    phrases = [mention for mention in mentions if mention["word_class"] == "noun" and not mention["nested"]]
    added = []
    for pronoun in pronouns:
        phrase = _phrase_at(phrases, pronoun["head"])
        if phrase is not None and _phrase_at(phrases, pronoun["start"]) is None:
            added.append(phrase | {name: pronoun[name] for name in ("start", "end", "sentence")})
    return added


def _phrase_at(phrases: Sequence[Mention], place: int) -> Mention | None:
    # The mention of "the BERT model" is "BERT", which ends one space before the main noun.
    near = [phrase for phrase in phrases if phrase["start"] <= place <= phrase["end"] + 1]
    return max(near, key=lambda phrase: phrase["start"], default=None)
