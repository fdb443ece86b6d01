"""Text that recurs across a file's abstracts is its publisher's or its database's, whatever it says."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from conceptatlas.read.identity.same_paper import text_key, words
from conceptatlas.read.records import IdKind, Record

_YEAR = re.compile(r"(?:19|20)\d\d")
_SENTENCE_END = re.compile(r" (?<=[.!?\])。] )(?<!\b[A-Z]\. )(?=[^a-z])")
_FEWEST_PAPERS = 3
_SHORT_SENTENCE = 30
# A notice with a journal's name in it still opens or closes in the same way.
_EDGE = 80


def without_boilerplate(records: Sequence[Record]) -> list[Record]:
    """Take out the sentences that recur in an export's abstracts. One's own documents and the Anthology's stay."""
    by_file: dict[str, list[int]] = defaultdict(list)
    for index, record in enumerate(records):
        if record.document.abstract and record.kind in (IdKind.KEY, IdKind.DATABASE):
            by_file[record.file].append(index)
    result = list(records)
    for indices in by_file.values():
        documents = [records[index].document for index in indices]
        split = [_SENTENCE_END.split(document.abstract.replace("。", "。 ")) for document in documents]
        recurring = _recurring([document.title for document in documents], split)
        for index, document, sentences in zip(indices, documents, split, strict=True) if recurring else ():
            abstract = _own_text(document.title, sentences, recurring) or document.abstract
            result[index] = records[index]._replace(document=replace(document, abstract=abstract))
    return result


def _keys(sentence: str) -> tuple[str, str]:
    undated = _YEAR.sub("", sentence) if "19" in sentence or "20" in sentence else sentence
    return undated[:_EDGE], undated[-_EDGE:]


def _recurring(titles: Sequence[str], abstracts: Sequence[list[str]]) -> set[str]:
    first: dict[str, str] = {}
    papers: dict[str, set[str]] = defaultdict(set)
    for title, sentences in zip(titles, abstracts, strict=True):
        paper = text_key(title) or "".join(sentences)
        for sentence in sentences:
            for key in _keys(sentence):
                if first.setdefault(key, paper) != paper:
                    papers[key].add(paper)
    # Among many papers, a few write the same sentence by chance.
    fewest = max(_FEWEST_PAPERS, len(titles) // 500)
    return {key for key, others in papers.items() if len(others) + 1 >= fewest}


def _own_text(title: str, sentences: list[str], recurring: set[str]) -> str:
    """What is left without the recurring sentences, or "" if the abstract is to stay as it is."""
    recurs = [not recurring.isdisjoint(_keys(sentence)) for sentence in sentences]
    own: list[str] = []
    shared: list[str] = []
    for index, sentence in enumerate(sentences):
        # A short piece inside the text may be a label, or the end of a sentence with an abbreviation.
        is_notice = recurs[index] and (len(sentence) >= _SHORT_SENTENCE or all(recurs[index:]))
        (shared if is_notice else own).append(sentence)
    if not shared:
        return ""
    # Versions of one paper share sentences too, but those speak of what the title does.
    subject = {word for word in words(title) if len(word) > 3}
    is_version = len(subject & set(words(" ".join(shared)))) >= max(2, 0.5 * len(subject))
    return "" if is_version else " ".join(own).replace("。 ", "。")
