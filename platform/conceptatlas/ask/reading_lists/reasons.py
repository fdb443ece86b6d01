"""Why a paper is in a list: what it contributes, in its own words, and one piece of evidence."""

import re
from collections.abc import Sequence

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.wording import counted
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.role_names import OVERVIEWS, Role
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.terms import query_words, term_keys

LONGEST_QUOTATION, _LONGEST_UNBROKEN = 280, 400
_SENTENCE_END = re.compile(
    r"(?<!\bal\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[A-Z]\.)(?<=[.?!])\s+(?=[A-Z“\"(])|\n"
)
_ASIDE = re.compile(r"\((?:[^()]|\([^()]*\)){12,}\)")
# Where a quotation that is too long may end: before a clause, and outside brackets.
_CLAUSE_END = re.compile(
    r"(?:[;:]| [—–]|,(?= (?:which|where|while|and thus|but|thereby|\w+ing)\b))(?= )(?![^(]*\))"
)
_OWN = r"\b(?:we|I|this (?:\w+ )?(?:paper|article|work|study|survey|review|tutorial|section|chapter))\b"
# The first of these that any sentence fits picks it. Failing them, it is the one most like the title.
_CONTRIBUTIONS = (
    re.compile(
        rf"{_OWN}[^.]{{0,30}}\b(?:propos|introduc|present|develop|describ|survey|review)\w*", re.IGNORECASE
    ),
    re.compile(
        rf"{_OWN}|\b(?:our|these|the) (?:results|findings)\b|\b(?:is|are) (?:proposed|presented)\b",
        re.IGNORECASE,
    ),
)


def contribution(title: str, abstract: str, is_lesson: bool = False) -> str:
    """In a lesson, "we" is the reader too, and announces nothing."""
    sentences = _SENTENCE_END.split(abstract)
    chosen = next(
        (each for cue in _CONTRIBUTIONS for each in sentences if not is_lesson and cue.search(each)), ""
    )
    if not chosen:
        words = set(term_keys(query_words(title)).tolist())
        chosen = max(
            sentences, key=lambda each: len(words.intersection(term_keys(query_words(each)).tolist()))
        )
    sentence = _shortened(" ".join(chosen.split()))
    return f"“{sentence}”" if len(sentence) > 1 else ""


def _shortened(sentence: str) -> str:
    if len(sentence) > LONGEST_QUOTATION:
        sentence = _ASIDE.sub("(…)", sentence)
    if len(sentence) <= LONGEST_QUOTATION:
        return sentence
    ends = [each.start() for each in _CLAUSE_END.finditer(sentence)]
    fitting = [end for end in ends if LONGEST_QUOTATION / 3 < end < LONGEST_QUOTATION]
    # To cut within a clause would hide the point, so a sentence with no break may run longer.
    if not fitting and len(sentence) <= _LONGEST_UNBROKEN:
        return sentence
    end = max(fitting, default=sentence.rfind(" ", 0, LONGEST_QUOTATION))
    return sentence[: end if end > 0 else LONGEST_QUOTATION].rstrip(",") + "…"


def evidence_for(
    library: Library, evidence: Evidence, members: Values, rows: Sequence[int]
) -> dict[int, str]:
    """For each of the rows. `members` marks the subject's papers."""
    found = {row: _by_its_record(evidence, members, row) for row in rows}
    return found | _by_their_terms(library, evidence, members, [row for row in rows if not found[row]])


def _by_its_record(evidence: Evidence, members: Values, row: int) -> str:
    papers = evidence.papers
    citing = papers.citing[papers.cited == row]
    within, in_all = int(members[citing].sum()), int(evidence.visible[citing].sum())
    naming = int(evidence.visible[papers.named_by[papers.named == row]].sum())
    kind = f"A {Role(papers.roles[row]).label}" if papers.roles[row] in OVERVIEWS else ""
    facts = (
        (within > 1, f"Cited by {within:,} of the subject's papers."),
        (
            papers.citation_counts[row] > in_all,
            f"Its source counts {counted(int(papers.citation_counts[row]), 'citation')}.",
        ),
        (in_all, f"Cited by {counted(in_all, 'paper')} here."),
        (naming > 1, f"{naming:,} papers here cite it in their text."),
        (kind, f"{kind}."),
    )
    return next((words for holds, words in facts if holds), "")


def _by_their_terms(library: Library, evidence: Evidence, members: Values, rows: list[int]) -> dict[int, str]:
    """With no citations, the most that can be said is which of its terms the subject's other papers share."""
    if not rows:
        return {}
    papers, own = evidence.papers, np.flatnonzero(members)
    owners, used, _ = papers.by_document.entries(own)
    in_order, termhood = np.sort(used), library.snapshot.corpus.array("concepts", "termhood")
    chosen = {}
    for row in rows:
        concepts, about = papers.by_document.of(row)
        others = in_order.searchsorted(concepts, "right") - in_order.searchsorted(concepts) - members[row]
        rarity = np.log(len(own) / (others + 1) + 1e-9)
        for place in best((about + (about > IN_TITLE)) * termhood[concepts] * rarity * np.log1p(others), 1):
            chosen[row] = concepts[place], int(others[place])
    named = facts.named_rows(library.snapshot, "concept", [concept for concept, _ in chosen.values()])
    said = dict.fromkeys(rows, "On the subject as a whole.")
    for (row, (concept, count)), (_, name) in zip(chosen.items(), named, strict=True):
        later = int(np.count_nonzero(papers.years[own[owners[used == concept]]] > papers.years[row]))
        if 2 * later > count:
            said[row] = f"On {name}, which {counted(later, 'later paper')} on the subject took up."
        else:
            said[row] = f"On {name}, like {counted(count, 'other paper')} on the subject."
    return said
