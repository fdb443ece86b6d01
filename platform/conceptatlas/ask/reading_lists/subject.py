"""What a question is about: a paper, a concept, or some words. One that the atlas does not cover is refused."""

import re
from dataclasses import dataclass

from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.search.lexical import query_coverage, unknown_words
from conceptatlas.errors import NotFoundError
from conceptatlas_ml.retrieval.query import Query
from conceptatlas_ml.retrieval.terms import query_words

# A word is a slip if one that is a letter away is in so many times more papers.
SLIP_RATIO = 100
# The words with which people ask for a list, which say nothing of its subject.
_ASKING = re.compile(
    r"\b(?:(?:give me|make|I (?:want|need)) )?(?:an? )?(?:reading list|list of \w+|papers|articles) (?:about|on)\b"
    r"|\b(?:I(?: want|'d like| would like) to (?:learn|know|read|understand)|teach me"
    r"|the list should(?: \w+)? include)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Subject:
    name: str
    query: Query
    # The row of the concept or the paper that the question names, if it is just that.
    concept: int | None = None
    paper: int | None = None
    notes: tuple[str, ...] = ()


def subject_of(library: Library, question: str) -> Subject:
    if (paper := library.snapshot.corpus.row_of("documents", question)) is not None:
        return Subject(
            library.text("documents", "title", paper) or question, library.engine.like(paper), paper=paper
        )
    text, notes = _ASKING.sub(" ", question).strip(" .?") or question, []
    if (mended := _without_slips(library, text)) != text:
        if (meant := _concept_named(library, mended)) is not None and meant != _concept_named(library, text):
            raise _not_covered(question, "", [library.text("concepts", "name", meant)])
        text, notes = mended, [f"The query was read as “{mended}”."] * (meant is None)
    if (concept := _concept_named(library, text)) is not None:
        return concept_subject(library, concept)
    return Subject(question, library.engine.parse(text), notes=(*notes, *_coverage_notes(library, text)))


def concept_subject(library: Library, concept: int) -> Subject:
    query = library.engine.parse(library.words(concept))
    return Subject(library.text("concepts", "name", concept), query, concept)


def _concept_named(library: Library, text: str) -> int | None:
    concept = library.snapshot.names.find_concept(text)
    return concept if concept is not None and len(library.papers.by_concept.of(concept)[0]) else None


def _without_slips(library: Library, text: str) -> str:
    """That some paper makes the same slip does not make it a subject."""
    index = library.engine.index.words

    def papers_with(word: str) -> int:
        return int(index.by_term.sizes(index.terms_of([word])[0]).sum())

    def mend(found: re.Match[str]) -> str:
        word, letters = found[0].lower(), "abcdefghijklmnopqrstuvwxyz"
        least = SLIP_RATIO * papers_with(word) + 2
        if least > min(index.documents, 10 * SLIP_RATIO):
            return found[0]
        cuts = [(word[:place], word[place:]) for place in range(1, len(word))]
        near = {
            start + letter + end[skip:] for start, end in cuts for letter in (*letters, "") for skip in (0, 1)
        }
        near |= {start + end[1] + end[0] + end[2:] for start, end in cuts[:-1]}
        # The index holds stems, and so takes many a non-word for a word. The concepts' names are spelt right.
        meant = max(sorted(near & library.spellings), key=papers_with, default="")
        return meant if meant and papers_with(meant) >= least else found[0]

    # A capital inside a word marks a name. Short words are too near to each other.
    return re.sub(r"\b[A-Za-z][a-z]{5,24}\b", mend, text, count=30)


def _coverage_notes(library: Library, text: str) -> list[str]:
    snapshot, index = library.snapshot, library.engine.index.words
    words, unknown = list(dict.fromkeys(query_words(text))), unknown_words(snapshot, text)
    known = index.idf(index.terms_of(words)[0]).sum()
    held = query_coverage(snapshot, text).max(initial=0) * known / (index.rarities(words).sum() or 1)
    listed = ", ".join(f"“{word}”" for word in unknown[:5]) + (" and more" if len(unknown) > 5 else "")
    lacking = f"No paper uses {listed}." if unknown else ""
    # Some paper must hold most of a short question. Of a long one, none holds much more than two words' worth.
    if held <= min(2 / 3, 3 / 2 / max(len(words), 1)):
        if re.fullmatch(r"\S*\d\S*", text):
            # It is no paper's id, or it would not be here, but this error offers the nearest ids.
            snapshot.names.document(text)
        raise _not_covered(text, lacking, snapshot.names.near_concepts(text))
    return [f"{lacking} The list answers the rest of the query."] if unknown else []


def _not_covered(question: str, why: str, suggestions: list[str]) -> NotFoundError:
    shown = question if len(question) <= 80 else question[:80] + "…"
    return NotFoundError(f"This atlas does not cover {shown!r}. {why}".strip(), suggestions)
