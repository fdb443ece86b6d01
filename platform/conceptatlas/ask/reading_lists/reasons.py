"""Why a paper is in a list: what it contributes, in its own words, and one piece of evidence."""

import re
import textwrap

import numpy as np

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.library import Evidence, Library
from conceptatlas.ask.wording import counted
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.role_names import OVERVIEWS, Role
from conceptatlas_ml.reading.standing import Values
from conceptatlas_ml.retrieval.postings import best
from conceptatlas_ml.retrieval.terms import query_words, term_keys

LONGEST_QUOTATION = 280
_SENTENCE_END = re.compile(
    r"(?<!\bal\.)(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[A-Z]\.)(?<=[.?!])\s+(?=[A-Z“\"(])|\n"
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
    sentences, words = _SENTENCE_END.split(abstract), set(term_keys(query_words(title)))
    fitting = [each for cue in _CONTRIBUTIONS for each in sentences if not is_lesson and cue.search(each)]
    chosen = (
        fitting[0]
        if fitting
        else max(sentences, key=lambda each: len(words & set(term_keys(query_words(each)))))
    )
    sentence = textwrap.shorten(chosen, LONGEST_QUOTATION, placeholder="…")
    return f"“{sentence}”" if len(sentence) > 1 else ""


def evidence_for(library: Library, evidence: Evidence, members: Values, row: int) -> str:
    """`members` marks the subject's papers."""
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
    return next((words for holds, words in facts if holds), "") or _by_its_terms(
        library, evidence, members, row
    )


def _by_its_terms(library: Library, evidence: Evidence, members: Values, row: int) -> str:
    """With no citations, the most that can be said is which of its terms the subject's other papers share."""
    papers = evidence.papers
    concepts, about = papers.by_document.of(row)
    users = [papers.by_concept.of(each)[0] for each in concepts]
    others = np.array([np.count_nonzero(members.take(each)) for each in users]) - members[row]
    termhood = library.snapshot.corpus.array("concepts", "termhood")[concepts]
    rarity = np.log(members.sum() / (others + 1) + 1e-9)
    for place in best((about + (about > IN_TITLE)) * termhood * rarity * np.log1p(others), 1):
        [(_, name)] = facts.named_rows(library.snapshot, "concept", [concepts[place]])
        later = np.count_nonzero(members[users[place]] & (papers.years[users[place]] > papers.years[row]))
        if 2 * later > others[place]:
            return f"On {name}, which {counted(int(later), 'later paper')} on the subject took up."
        return f"On {name}, like {counted(int(others[place]), 'other paper')} on the subject."
    return "On the subject as a whole."
