"""Parses from CoreNLP's answers. It gets our words and sentences, so offsets and concept ids need no aligning."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from conceptatlas_ml.phrases.constituents import base_noun_phrases
from conceptatlas_ml.phrases.coreference import EXTRA_SCHEMA, Reference, antecedents
from conceptatlas_ml.phrases.parsing import Annotation, parse_texts, parses_from_annotations
from conceptatlas_ml.phrases.tokens import TokenizedText, tokenize

# In words. Coreference takes time with the square of a passage's length.
LONGEST_SENTENCE = 60
LONGEST_PASSAGE = 600
_LONGEST_WORD = 60
_PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")

# CoreNLP's JSON for a passage, which has one sentence on each line and spaces between its words.
Answer = Mapping[str, Any]
Annotate = Callable[[str], Answer]


@dataclass
class _Analysis:
    """One text's words as CoreNLP sees them. Positions count words from the start of the text."""

    tokens: TokenizedText
    penn_tags: list[str] = field(default_factory=list)
    noun_phrases: list[tuple[int, int]] = field(default_factory=list)
    lemmas: dict[int, str] = field(default_factory=dict)
    antecedents: dict[int, int] = field(default_factory=dict)


def parse_with_corenlp(texts: Sequence[str], annotate: Annotate) -> pa.Table:
    """The rows of `parse_texts` and the columns of EXTRA_SCHEMA. Other languages keep the default parse."""
    default = parse_texts(texts)
    english = [row for row, language in enumerate(default["language"].to_pylist()) if language == "en"]
    analyses = [_analyse(tokenize(texts[row]), annotate) for row in english]
    parsed = parses_from_annotations(
        [Annotation(each.tokens, each.penn_tags, each.noun_phrases) for each in analyses]
    )
    rows = np.arange(len(texts))
    rows[english] = len(texts) + np.arange(len(english))
    parses = pa.concat_tables([default, parsed]).take(rows)
    no_extras: dict[str, Any] = {"lemmas": [], "pronouns": []}
    extras = [no_extras] * len(texts) + list(map(_extra_columns, analyses))
    added = pa.Table.from_pylist(extras, EXTRA_SCHEMA).take(rows)
    for name in EXTRA_SCHEMA.names:
        parses = parses.append_column(name, added[name])
    return parses


def _analyse(tokens: TokenizedText, annotate: Annotate) -> _Analysis:
    analysis = _Analysis(tokens)
    words = _treebank_words(tokens.words)
    for sentences in _passages(tokens):
        answer = annotate("\n".join(" ".join(words[span.start : span.stop]) for span in sentences))
        if [len(each["tokens"]) for each in answer["sentences"]] != list(map(len, sentences)):
            raise ValueError("CoreNLP did not keep the words and sentences that it was given.")
        for span, sentence in zip(sentences, answer["sentences"], strict=True):
            _read_sentence(analysis, span, sentence)
        analysis.antecedents |= antecedents(
            [_reference(analysis, sentences, member) for member in chain]
            for chain in answer.get("corefs", {}).values()
        )
    return analysis


def _treebank_words(words: Sequence[str]) -> list[str]:
    """As many words, but with "doesn" and "'t" as "does" and "n't", which the models know."""
    safe = list(map(_safe_word, words))
    for position, (word, following) in enumerate(pairwise(list(safe))):
        if following == "'t" and len(word) > 1 and word.endswith("n"):
            safe[position : position + 2] = word[:-1], "n't"
    return safe


def _safe_word(word: str) -> str:
    """A word that CoreNLP will not split. In a tree it escapes a bracket that stands alone."""
    if word in ("(", ")"):
        return word
    plain = word[:_LONGEST_WORD].translate(_PLAIN_QUOTES)
    return "".join(letter if letter.isprintable() and letter not in " ()" else "_" for letter in plain)


def _passages(tokens: TokenizedText) -> Iterator[list[range]]:
    """Runs of sentences, each as its words' positions. A sentence that is too long is cut evenly."""
    bounds = [*np.searchsorted(tokens.word_starts, tokens.sentence_starts).tolist(), len(tokens.words)]
    passage: list[range] = []
    for first, end in pairwise(bounds):
        pieces = -(-(end - first) // LONGEST_SENTENCE)
        for start, stop in pairwise(np.linspace(first, end, pieces + 1).round().astype(int).tolist()):
            if passage and stop - passage[0].start > LONGEST_PASSAGE:
                yield passage
                passage = []
            passage.append(range(start, stop))
    if passage:
        yield passage


def _read_sentence(analysis: _Analysis, span: range, sentence: Answer) -> None:
    for position, token in zip(span, sentence["tokens"], strict=True):
        analysis.penn_tags.append(token["pos"])
        is_intact = token["word"] == analysis.tokens.words[position]
        if is_intact and token["pos"].startswith(("VB", "JJ")) and token["lemma"] != token["word"]:
            analysis.lemmas[position] = token["lemma"]
    for first, end in base_noun_phrases(sentence["parse"], len(span)):
        analysis.noun_phrases.append((span.start + first, span.start + end))


def _reference(analysis: _Analysis, sentences: Sequence[range], member: Answer) -> Reference:
    head = sentences[member["sentNum"] - 1][member["headIndex"] - 1]
    return Reference(head, analysis.tokens.words[head], analysis.penn_tags[head])


def _extra_columns(analysis: _Analysis) -> dict[str, list[Any]]:
    tokens = analysis.tokens
    starts = tokens.word_starts.tolist()
    sentences = np.searchsorted(tokens.sentence_starts, starts, side="right") - 1
    return {
        "lemmas": [
            {"start": starts[position], "lemma": lemma} for position, lemma in analysis.lemmas.items()
        ],
        "pronouns": [
            {
                "start": starts[pronoun],
                "end": starts[pronoun] + len(tokens.words[pronoun]),
                "sentence": int(sentences[pronoun]),
                "head": starts[noun],
            }
            for pronoun, noun in analysis.antecedents.items()
        ],
    }
