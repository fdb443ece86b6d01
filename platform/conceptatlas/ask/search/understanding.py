"""What a typed query asks for besides its words: a phrase, a person, a year, a kind of thing."""

import re
from dataclasses import dataclass, field

import numpy as np

from conceptatlas.ask.search.engine import Engine
from conceptatlas.ask.search.named_papers import is_address
from conceptatlas.ask.search.people import Families, name_words, paper_counts
from conceptatlas.ask.search.spelling import corrected, corrections, holders, is_english
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.terms import STOP_WORDS, fold, query_words

# Anything longer was pasted, and its names and quotation marks are only text.
MOST_TYPED_WORDS = 16
_LONGEST_NAME = 4
_QUOTED = re.compile(r'["“„]([^"“”„]*\w[^"“”„]*)["”“]')
_TOKEN = re.compile(r"\w+(?:[-'’]\w+)*[+#*]*")
_YEAR = re.compile(r"((?:19|20)\d\d)[a-f]?")
_OF_A_CITATION = frozenset({"et", "al", "by", "paper", "papers"})
_KIND_WORDS = {
    "data": "data ?sets?|corpus|corpora|benchmarks?|data",
    "metric": "metrics?|measures?",
    "method": "methods?|approach(?:es)?|techniques?|algorithms?|models",
    "task": "tasks|applications?|uses",
}
_TYPED = re.compile(
    r"(?i)(?:(?:what|which)(?: are)? )?(?:the )?(?:evaluation |training )?"
    rf"(?:{'|'.join(f'(?P<{kind}>{words})' for kind, words in _KIND_WORDS.items())})"
    r"(?: (?:is|are))?(?: used| there)? (?:for|to|(?(task)of|in)) (?P<subject>\S.*)"
)


@dataclass(frozen=True)
class Understood:
    # What is left to rank by. It may be empty.
    text: str
    phrases: tuple[str, ...] = ()
    # For each name, the authors that it may mean.
    people: tuple[tuple[int, ...], ...] = ()
    year: int | None = None
    # "Data sets for summarization" wants the kind `data`, of the subject "summarization".
    kind: str | None = None
    subject: str = ""
    corrections: dict[str, str] = field(default_factory=dict)


def understand(snapshot: Snapshot, text: str, *, with_people: bool = True) -> Understood:
    named = snapshot.load(Engine).named_papers(text.strip())
    if len(text.split()) > MOST_TYPED_WORDS or (named.weights >= 1).any() or is_address(text):
        return Understood(text)
    phrases, unquoted = tuple(_QUOTED.findall(text)), _QUOTED.sub(" ", text)
    people, year, rest = _people_in(snapshot, unquoted) if with_people else ((), None, unquoted)
    mended = corrections(snapshot, rest)
    text = " ".join([*phrases, rest]) if people or phrases else text
    text = " ".join(corrected(text, mended).split())
    wanted = _TYPED.fullmatch(text.rstrip("?."))
    kind = next((kind for kind in _KIND_WORDS if wanted and wanted[kind]), None)
    subject = wanted["subject"] if wanted else ""
    # A paper on a data set or a metric says so in its title. That one has a method goes without saying.
    return Understood(
        subject if kind in ("method", "task") else text, phrases, people, year, kind, subject, mended
    )


def _people_in(snapshot: Snapshot, text: str) -> tuple[tuple[tuple[int, ...], ...], int | None, str]:
    """The people, their year, and the other words."""
    tokens = _TOKEN.findall(text)
    possible = [word for token in tokens for word in name_words(token)[-1:] if word not in STOP_WORDS]
    families = Families(snapshot, [word for word in possible if len(word) > 1])
    years = [token for token in tokens if _YEAR.fullmatch(token)]
    is_citation = bool(years) or "et al" in text
    people, rest, start = [], [], 0
    while start < len(tokens):
        for end in range(min(start + _LONGEST_NAME, len(tokens)), start, -1):
            if authors := _authors(snapshot, families, tokens[start:end], is_citation):
                people.append(tuple(authors))
                start = end
                break
        else:
            rest.append(tokens[start])
            start += 1
    # "Collins parser" is a concept, whoever wrote about it.
    if not people or (rest and not is_citation and _is_concept(snapshot, text)):
        return (), None, text
    left = [token for token in rest if token.lower() not in _OF_A_CITATION and token not in years]
    has_words = not STOP_WORDS.issuperset(query_words(" ".join(left)))
    return tuple(people), int(years[0][:4]) if years else None, " ".join(left) if has_words else ""


def _authors(snapshot: Snapshot, families: Families, tokens: list[str], is_citation: bool) -> list[int]:
    """Many names are words too, so a name must be borne by more papers' authors than their texts."""
    is_capitalised = all(not token[0].islower() for token in (tokens[0], tokens[-1]))
    words = re.findall(r"\w+", fold(" ".join(tokens)))
    authors = families.called(words, by_stored_initials=is_capitalised)
    if not authors or (not is_capitalised and not STOP_WORDS.isdisjoint(words)):
        return []
    spelt_out = [word for word in words if len(word) > 1]
    if not spelt_out:
        return []
    if len(tokens) > 1 and not all(_is_borne(snapshot, authors, word) for word in spelt_out):
        return []
    if is_capitalised and (is_citation or len(tokens) > 1):
        return authors if len(tokens) > 1 or not tokens[0].isupper() else []
    if not is_capitalised and len(tokens) == 1 and not is_citation and is_english(snapshot, tokens[0]):
        return []
    papers = snapshot.load(paper_counts)[np.array(authors)].sum()
    return authors if papers >= min(holders(snapshot, word) for word in spelt_out) else []


def _is_borne(snapshot: Snapshot, authors: list[int], word: str) -> bool:
    """A word that only fits an initial must not be a word of the subject, as in "Koehn Phrase tables"."""
    names = snapshot.corpus.column("authors", "name").take(authors[:20]).to_pylist()
    if any(word in name_words(name) for name in names):
        return True
    return bool(holders(snapshot, word) <= snapshot.load(paper_counts)[np.array(authors)].sum())


def _is_concept(snapshot: Snapshot, text: str) -> bool:
    row = snapshot.names.find_concept(text.strip())
    return row is not None and bool(snapshot.corpus.array("concepts", "listed")[row])
