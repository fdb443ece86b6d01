"""What a question is about: a paper, a concept, or some words. One that the atlas does not cover is refused."""

import re
from dataclasses import dataclass

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.search.lexical import query_coverage, unknown_words
from conceptatlas.ask.search.spelling import corrected, corrections
from conceptatlas.errors import NotFoundError
from conceptatlas_ml.retrieval.query import Query
from conceptatlas_ml.retrieval.terms import query_words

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
    # The row and the id of the concept that the question names, if it is just that; or the row of the paper.
    concept: int | None = None
    concept_id: str | None = None
    paper: int | None = None
    notes: tuple[str, ...] = ()


def subject_of(library: Library, question: str) -> Subject:
    snapshot = library.snapshot
    if (paper := snapshot.corpus.row_of("documents", question)) is not None:
        return Subject(
            facts.names_of(snapshot, "document", [question])[0], library.engine.like(paper), paper=paper
        )
    typed = _ASKING.sub(" ", question).strip(" .?") or question
    text = corrected(typed, corrections(snapshot, typed))
    if (concept := _concept_named(library, text)) is not None:
        subject = concept_subject(library, concept)
        if text != typed and concept != _concept_named(library, typed):
            raise _not_covered(question, "", [subject.name])
        return subject
    notes = [f"The query was read as “{text}”."] * (text != typed) + _coverage_notes(library, text)
    return Subject(question, library.engine.parse(text), notes=tuple(notes))


def concept_subject(library: Library, concept: int) -> Subject:
    [(identifier, name)] = facts.named_rows(library.snapshot, "concept", [concept])
    return Subject(name, library.engine.parse(library.words(concept)), concept, identifier)


def _concept_named(library: Library, text: str) -> int | None:
    concept = library.snapshot.names.find_concept(text)
    return concept if concept is not None and len(library.papers.by_concept.of(concept)[0]) else None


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
