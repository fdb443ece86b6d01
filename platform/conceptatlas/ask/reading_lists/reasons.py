"""Why a paper was picked, in words. Every count is one that a reader could check, and stops at `until`."""

from dataclasses import dataclass

import numpy as np

from conceptatlas.ask.reading_lists.library import Evidence, Library, Values
from conceptatlas.ask.reading_lists.selection import Pick
from conceptatlas.ask.reading_lists.subject import Subject
from conceptatlas.ask.reading_lists.syllabus import RECENT_YEARS
from conceptatlas_ml.reading.aboutness import IN_TITLE
from conceptatlas_ml.reading.role_names import OVERVIEWS, Role
from conceptatlas_ml.reading.timeline import UNDATED
from conceptatlas_ml.retrieval.postings import spans

_KINDS = {
    Role.SURVEY: "A survey of",
    Role.TUTORIAL: "An introduction to",
    Role.RESOURCE: "A resource for",
    Role.STUDY: "A study of",
    Role.POSITION: "A position paper on",
    Role.SYSTEM: "A tool for",
    Role.REPORT: "A competition entry on",
}
# A paper is early if this many times more papers on its terms follow it than precede it.
_EARLY = 5
# To be the earliest to write a looser phrase, such as "natural language", says nothing.
_SURE_TERM = 0.85


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def _overlap(first: str, second: str) -> bool:
    """Whether one name mostly repeats the other, as "dependency parser" does "dependency parsing"."""
    words = [{word[:4] for word in name.lower().replace("-", " ").split()} for name in (first, second)]
    return words[0] <= words[1] or words[1] <= words[0]


@dataclass(frozen=True)
class Reasons:
    """For the papers of one step. A reason says what the paper brings, and then what speaks for it."""

    library: Library
    evidence: Evidence
    subject: Subject
    # The subject of the whole list.
    goal: Subject

    def of(self, pick: Pick) -> str:
        if pick.purpose == "goal":
            return "The paper that you asked about."
        row = pick.row
        is_overview = self.library.roles[row] in OVERVIEWS
        origin = "" if is_overview or pick.purpose == "bridge" else self._introduction(row)
        support = self._cited_by_goal(row) or self._citations(row)
        if origin:
            return origin if origin.endswith("cite it.") else f"{origin} {support}".strip()
        support = support or ("" if is_overview else self._head_start(row)) or self._authors(row)
        if pick.purpose == "bridge":
            goal = "your subject" if self.goal.concept is None else self.goal.name
            return f"Shows {self.subject.name} at work in {goal}. {support}".strip()
        return f"{self._content(row)} {support}".strip()

    def _name(self, concept: int) -> str:
        return self.library.text("concepts", "name", concept)

    def _anchor(self, row: int) -> int | None:
        """The first of the subject's concepts that the paper uses."""
        used = self.library.by_document.of(row)[0].tolist()
        return next((concept for concept in self.subject.anchors if concept in used), None)

    def _introduction(self, row: int) -> str:
        claims, uptake = self.library.claims, self.evidence.uptake
        own = np.flatnonzero(claims.document == row)
        on_subject = np.isin(claims.concept[own], list(self.subject.anchors))
        for claim in own[np.lexsort((-uptake.later[own], ~on_subject, uptake.introduced[own] == 0))]:
            name, later = self._name(claims.concept[claim]), int(uptake.later[claim])
            since = (
                f"{counted(later, 'other paper')} here {'has' if later == 1 else 'have'} used the term since"
            )
            if uptake.introduced[claim] and claims.cue[claim]:
                return f"Introduced {name}; {since}."
            if uptake.introduced[claim]:
                return f"Made {name} known; {since}, and {uptake.citing[claim]:,} of them cite it."
            is_anchor = claims.concept[claim] in self.subject.anchors
            is_notable = later >= 10 and self.library.termhood(claims.concept[claim]) >= _SURE_TERM
            if uptake.earliest[claim] and (later >= 2 if is_anchor else is_notable):
                return f"The earliest here to write of “{name}”; {since}."
        return ""

    def _head_start(self, row: int) -> str:
        """That it came well before most papers on the subject, or on the subject and a term of its title."""
        library, anchor, year = self.library, self._anchor(row), self.library.years[row]
        if anchor is None:
            return ""
        concepts, about = library.by_document.of(row)
        subject, users, best = self._name(anchor), self._users(anchor), (float(_EARLY), "")
        for concept in concepts[about > IN_TITLE].tolist():
            name = self._name(concept)
            if concept != anchor and (_overlap(name, subject) or not self._is_term(concept)):
                continue
            years = library.years[np.intersect1d(users, self._users(concept), assume_unique=True)]
            before, after = int((years < year).sum()), int((years > year).sum())
            # All of a subject's first years are early on the subject itself, so that takes more.
            lead = after / (before + 1) / (10 if concept == anchor else 1)
            terms = subject if concept == anchor else f"{name} with {subject}"
            counts = f"{after:,} papers here came later, and {before or 'none'} earlier"
            best = max(best, (lead, f"Among the first on {terms}: {counts}."))
        return best[1]

    def _is_term(self, concept: int) -> bool:
        """Whether it is often what a paper is about, unlike "approach"."""
        about = self.library.by_concept.of(concept)[1]
        name = self._name(concept)
        return " " in name or not name.islower() or bool((about > IN_TITLE).mean() > 0.4)

    def _users(self, concept: int) -> Values:
        users = self.library.by_concept.of(concept)[0]
        return np.asarray(users[self.evidence.visible[users] & (self.library.years[users] != UNDATED)])

    def _content(self, row: int) -> str:
        library, anchor = self.library, self._anchor(row)
        concepts, about = library.by_document.of(row)
        # A phrase that few papers share is seldom a name, and one that very many share says little.
        uses = library.by_concept.sizes(concepts)
        telling = about * np.log(np.minimum(uses, 8) + 0.1) * np.log1p(len(library) / uses)
        names = []
        if anchor is not None and about[concepts == anchor][0] >= 0.25:
            names.append(self._name(anchor))
        recent = library.years[row] != UNDATED and abs(self.evidence.now - library.years[row]) < RECENT_YEARS
        kind = _KINDS.get(Role(library.roles[row]), "Recent work on" if recent else "On")
        for concept in concepts[np.argsort(-telling, kind="stable")[:10]].tolist():
            name = self._name(concept)
            if self._is_term(concept) and not any(_overlap(name, said) for said in (*names, kind)):
                names.append(name)
        if not names:
            return "Its words match the subject."
        return f"{kind} {listed(names[:3])}."

    def _cited_by_goal(self, row: int) -> str:
        goal = self.goal.paper
        cites = goal is not None and (goal, row) in self.library.citations_among([goal, row])
        return "The paper that you asked about cites it." if cites else ""

    def _citations(self, row: int) -> str:
        evidence = self.evidence
        here, anywhere, named = evidence.cited_here[row], evidence.cited_anywhere[row], evidence.named[row]
        if anywhere > here:
            return f"Its source counts {counted(anywhere, 'citation')}."
        if here:
            return f"Cited by {counted(here, 'paper')} here."
        return f"{named:,} papers here cite it in their text." if named > 1 else ""

    def _authors(self, row: int) -> str:
        """The author with the most other papers on the subject."""
        library, anchor = self.library, self._anchor(row)
        authors = library.authors.of(row)[0]
        if anchor is None or not len(authors):
            return ""
        users = library.by_concept.of(anchor)[0]
        users = users[self.evidence.visible[users] & (users != row)]
        writers = library.authors.members[spans(library.authors.starts, users)[0]]
        counts = np.bincount(writers, minlength=authors.max() + 1)
        best = authors[counts[authors].argmax()]
        if counts[best] < 2:
            return ""
        name = library.text("authors", "name", best)
        return f"{name} has {counted(counts[best], 'other paper')} here on {self._name(anchor)}."
