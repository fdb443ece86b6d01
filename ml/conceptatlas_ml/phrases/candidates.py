"""From tagged words to candidate phrases: noun phrases without their determiners, split at conjunctions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from conceptatlas_ml.phrases.ids import normal_words
from conceptatlas_ml.phrases.naming import is_acronym
from conceptatlas_ml.phrases.tagger import Codes
from conceptatlas_ml.phrases.tags import FUNCTION_WORDS, Place, Tag
from conceptatlas_ml.phrases.tokens import Indices, Mask

LONGEST_PHRASE = 6
_YEAR = re.compile(r"(?:19|20)\d\d[a-f]?")
_NOT_A_WORD = re.compile(r"^(?:https?:|www\.|['’\\]|\$.*\$$)|@|^(?:[A-Za-z]\.)+$")


@dataclass
class TaggedWords:
    """The words of some texts, end to end. Every array has one entry for each word."""

    vocabulary: list[str]
    words: Indices
    starts: Indices
    rows: Indices
    # Numbered through all the texts.
    sentences: Indices
    in_title: Mask
    tags: Codes
    places: Codes

    def where(self, by_vocabulary: Sequence[bool]) -> Mask:
        return np.array(by_vocabulary, np.bool_)[self.words]


def previous(values: NDArray[np.generic]) -> Mask:
    """Whether the word before each word is marked."""
    return np.concatenate([[False], values[:-1]])[: len(values)].astype(np.bool_)


def following(values: NDArray[np.generic]) -> Mask:
    return np.concatenate([values[1:], [False]])[: len(values)].astype(np.bool_)


def continues_sentence(sentences: Indices) -> Mask:
    continues: Mask = np.diff(sentences, prepend=-1) == 0
    return continues


def phrase_spans(places: Codes) -> tuple[Indices, Indices]:
    """The first word of each phrase, and the word after its last."""
    is_last = (places != Place.OUTSIDE) & ~following(places == Place.INSIDE)
    return np.flatnonzero(places == Place.FIRST), np.flatnonzero(is_last) + 1


def span_positions(firsts: Indices, ends: Indices) -> Indices:
    """All positions in the spans, in order."""
    lengths = ends - firsts
    positions: Indices = np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths) + np.arange(
        lengths.sum()
    )
    return positions


def join_spans(places: Codes, firsts: Indices, ends: Indices) -> None:
    """Make each span part of one phrase, together with the phrases that it overlaps."""
    places[firsts[places[firsts] == Place.OUTSIDE]] = Place.FIRST
    places[span_positions(firsts + 1, ends)] = Place.INSIDE


def is_content_word(word: str) -> bool:
    if word.isascii() and word.isalpha():
        return word.lower() not in FUNCTION_WORDS
    if word.lower() in FUNCTION_WORDS or _NOT_A_WORD.search(word):
        return False
    return any(map(str.isalpha, word)) and bool(normal_words(word))


def candidate_places(text: TaggedWords) -> Codes:
    """Each word's place in a candidate phrase, given its place in a noun phrase."""
    tags, in_noun_phrase = text.tags, text.places != Place.OUTSIDE
    same_sentence = continues_sentence(text.sentences)
    content = text.where([is_content_word(word) for word in text.vocabulary]) & ~_cited_authors(text)
    continues = same_sentence & (text.places == Place.INSIDE)

    noun = content & (tags == Tag.NOUN)
    noun |= content & (tags == Tag.GERUND) & in_noun_phrase & ~following(continues)
    # "Question answering": a gerund with no object, after a singular noun, is the head.
    singular_noun = noun & ~text.where([word.endswith(("s", "S")) for word in text.vocabulary])
    no_object = following((tags == Tag.PUNCTUATION) | (tags == Tag.CONJUNCTION)) | ~following(same_sentence)
    no_object |= text.in_title & following(tags == Tag.PREPOSITION)
    head_gerund = content & (tags == Tag.GERUND) & no_object & previous(singular_noun) & same_sentence
    noun |= head_gerund

    modifier = content & np.isin(tags, (Tag.ADJECTIVE, Tag.GERUND, Tag.PARTICIPLE)) & in_noun_phrase
    modifier |= content & (tags == Tag.ADJECTIVE) & ~in_noun_phrase
    # "Weakly supervised", "type 2 diabetes", "Zipf's law".
    manner = content & text.where([word.lower().endswith("ly") for word in text.vocabulary])
    modifier |= manner & (tags == Tag.ADVERB) & following(continues & modifier)
    modifier |= (tags == Tag.NUMBER) & continues & (content | previous(noun))
    modifier |= content & (tags == Tag.NUMBER) & following(continues) & _has_digit(text)
    capitalised = text.where([word.istitle() for word in text.vocabulary])
    modifier |= (tags == Tag.POSSESSIVE) & previous(noun & capitalised & ~previous(noun))
    modifier &= ~(text.where([word.isalpha() for word in text.vocabulary]) & (tags == Tag.NUMBER))

    member = noun | modifier
    opens_noun_phrase = (text.places == Place.FIRST) & previous(in_noun_phrase) & ~head_gerund
    joined = member & previous(member) & same_sentence & ~opens_noun_phrase
    places = _up_to_last_noun(member, joined, noun)
    _rescue_titles(text, places, content)
    return places


def _cited_authors(text: TaggedWords) -> Mask:
    """The surnames in "Koehn et al.", "Chiang (2005)" and "Och and Ney, 2003"."""
    same_sentence = continues_sentence(text.sentences)

    def is_any(*words: str) -> Mask:
        return text.where([word in words for word in text.vocabulary]) & same_sentence

    is_year = text.where([bool(_YEAR.fullmatch(word)) for word in text.vocabulary]) & same_sentence
    is_surname = text.where([word.istitle() for word in text.vocabulary]) & ~text.in_title
    opens_citation = (is_any("et") & following(is_any("al"))) | (is_any(",", "(") & following(is_year))
    last_author = is_surname & following(opens_citation)
    return last_author | (is_surname & following(is_any("and", "&") & following(last_author & same_sentence)))


def _has_digit(text: TaggedWords) -> Mask:
    return text.where([any(map(str.isdigit, word)) for word in text.vocabulary])


def _up_to_last_noun(member: Mask, joined: Mask, noun: Mask) -> Codes:
    runs = np.cumsum(~joined)
    last_noun = np.full(len(runs) + 1, -1)
    np.maximum.at(last_noun, runs[noun], np.flatnonzero(noun))
    distance = last_noun[runs] - np.arange(len(runs))
    kept = member & (distance >= 0)
    # A run too long to be a name is cut into pieces, from its head backwards.
    inside = joined & (distance % LONGEST_PHRASE != LONGEST_PHRASE - 1)
    places: Codes = np.where(kept, np.where(inside, Place.INSIDE, Place.FIRST), Place.OUTSIDE).astype(
        np.uint8
    )
    return places


def _rescue_titles(text: TaggedWords, places: Codes, content: Mask) -> None:
    """In a title with no noun, every content word is a candidate."""
    bare_title = text.in_title & ~np.isin(text.rows, text.rows[text.in_title & (places != Place.OUTSIDE)])
    rescued = bare_title & content
    places[rescued] = Place.FIRST
    text.tags[rescued] = Tag.NOUN


_SUFFIXED = re.compile(
    r"(\w.+)([-‐‑–](?:based|driven|aware|like|specific|style|free|oriented|guided|enhanced|augmented|inspired"
    r"|level|powered|related|dependent|centric|generated|assisted|enabled|induced|mediated))",
    re.IGNORECASE,
)


def split_suffixes(text: TaggedWords) -> TaggedWords:
    """Cut "BERT-based" into "BERT" and "-based", so that the term inside can be found."""
    vocabulary = list(text.vocabulary)
    suffixes = np.full(len(vocabulary), -1)
    stem_lengths = np.zeros(len(vocabulary), np.int64)
    for index, word in enumerate(text.vocabulary):
        if not word.isalnum() and (parts := _stem_and_suffix(word)):
            vocabulary[index] = parts[0]
            suffixes[index], stem_lengths[index] = len(vocabulary), len(parts[0])
            vocabulary.append(parts[1])
    is_split = (suffixes[text.words] >= 0) & following(text.places == Place.INSIDE)
    # Where the word stays whole, it needs its old entry.
    whole = np.flatnonzero((suffixes[text.words] >= 0) & ~is_split)
    words = text.words.copy()
    words[whole] = len(vocabulary) + np.arange(len(whole))
    vocabulary += [text.vocabulary[index] for index in text.words[whole]]

    source = np.repeat(np.arange(len(words)), 1 + is_split)
    columns = (words, text.starts, text.rows, text.sentences, text.in_title, text.tags, text.places)
    split = TaggedWords(vocabulary, *(column[source] for column in columns))  # type: ignore[arg-type]
    second = np.flatnonzero(np.diff(source) == 0) + 1
    split.starts[second] += stem_lengths[split.words[second]]
    split.words[second] = suffixes[split.words[second]]
    split.tags[second - 1], split.tags[second], split.places[second] = Tag.NOUN, Tag.ADJECTIVE, Place.INSIDE
    return split


def _stem_and_suffix(word: str) -> tuple[str, str] | None:
    if suffixed := _SUFFIXED.fullmatch(word):
        return suffixed[1], suffixed[2]
    stem, _, suffix = word.rpartition("-")
    return (stem, "-" + suffix) if len(suffix) > 3 and suffix.islower() and is_acronym(stem) else None
