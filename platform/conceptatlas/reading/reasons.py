"""Why a paper was picked, in words. Every count is one that a reader could check, and stops at `until`."""

from dataclasses import dataclass

import numpy as np

from conceptatlas.reading.library import Evidence, Library, Values
from conceptatlas.reading.selection import Pick
from conceptatlas.reading.subject import Subject
from conceptatlas_ml.papers.aboutness import IN_TITLE
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.papers.timeline import UNDATED

_KINDS = {
    Role.SURVEY: "A survey of",
    Role.TUTORIAL: "A tutorial on",
    Role.RESOURCE: "A resource for",
    Role.STUDY: "A study of",
    Role.POSITION: "A position paper on",
    Role.SYSTEM: "A tool for",
    Role.REPORT: "A competition entry on",
}
_RECENT_YEARS = 3


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


@dataclass(frozen=True)
class Reasons:
    library: Library
    evidence: Evidence
    # The step's own subject, and the paper that the whole list leads to, if any.
    subject: Subject
    goal: int | None = None

    def of(self, pick: Pick) -> str:
        if pick.purpose == "goal":
            return "The paper that you asked about."
        row = pick.row
        opening = self._introduction(row) or self._lead(pick) or self._content(pick)
        support = self._cited_by_goal(row) or self._citations(row)
        return " ".join(filter(None, (opening, support or ("" if ";" in opening else self._authors(row)))))

    def _name(self, concept: int) -> str:
        return self.library.text("concepts", "name", concept)

    def _introduction(self, row: int) -> str:
        claims, uptake = self.library.claims, self.evidence.uptake
        own = np.flatnonzero(claims.document == row)
        on_subject = claims.concept[own] == self.subject.concept
        for claim in own[np.lexsort((-uptake.later[own], ~on_subject))]:
            name, later = self._name(claims.concept[claim]), int(uptake.later[claim])
            since = (
                f"{counted(later, 'other paper')} here {'has' if later == 1 else 'have'} used the term since"
            )
            if uptake.introduced[claim]:
                return f"Introduced {name}; {since}."
            if uptake.earliest[claim] and (later >= 10 or claims.concept[claim] == self.subject.concept):
                return f"The earliest title here with “{name}”; {since}."
        return ""

    def _lead(self, pick: Pick) -> str:
        """That it came before most papers with the subject and a term of its title."""
        if pick.led_on is None or not self.subject.anchors or self.library.roles[pick.row] == Role.SURVEY:
            return ""
        anchor = next(iter(self.subject.anchors))
        papers = np.intersect1d(self._users(anchor), self._users(pick.led_on), assume_unique=True)
        years, year = self.library.years[papers], self.library.years[pick.row]
        before, after = int((years < year).sum()), int(((years > year) & (years != UNDATED)).sum())
        if pick.row not in papers or after < max(3, 4 * before):
            return ""
        terms = listed([self._name(concept) for concept in dict.fromkeys((pick.led_on, anchor))])
        use = "use the term" if pick.led_on == anchor else "use both terms"
        return (
            f"Early work on {terms}; of the papers here that {use}, {before:,} are older and {after:,} newer."
        )

    def _users(self, concept: int) -> Values:
        users = self.library.by_concept.of(concept)[0]
        return np.asarray(users[self.evidence.visible[users]])

    def _content(self, pick: Pick) -> str:
        library, row = self.library, pick.row
        concepts, about = library.by_document.of(row)
        uses = library.by_concept.sizes(concepts)
        ranked = concepts[np.argsort(-about * np.log1p(np.minimum(uses, 50)), kind="stable")].tolist()
        main = [self._name(concept) for concept in self.subject.anchors if concept in ranked][:1]
        others: list[str] = []
        for name in map(self._name, ranked[:8]):
            if not any(
                name.lower() in said.lower() or said.lower() in name.lower() for said in main + others
            ):
                others.append(name)
        recent = 0 <= self.evidence.now - library.years[row] < _RECENT_YEARS and library.years[row] != UNDATED
        kind = _KINDS.get(Role(library.roles[row]), "Recent work on" if recent else "Work on")
        if not main:
            return f"{kind} {listed(others[:3])}." if others else "Its words match the query."
        return f"{kind} {main[0]}, which takes up {listed(others[:2])}." if others else f"{kind} {main[0]}."

    def _cited_by_goal(self, row: int) -> str:
        citing, cited = (self.library.corpus.array("citations", end) for end in ("source", "target"))
        return (
            "The paper that you asked about cites it." if self.goal in citing[cited == row].tolist() else ""
        )

    def _citations(self, row: int) -> str:
        here, anywhere = int(self.evidence.cited_here[row]), int(self.evidence.cited_anywhere[row])
        if anywhere > here:
            return f"Its source counts {counted(anywhere, 'citation')}."
        return f"Cited by {counted(here, 'paper')} here." if here else ""

    def _authors(self, row: int) -> str:
        """The author with the most other titles on the subject."""
        if not self.subject.anchors:
            return ""
        library, anchor = self.library, next(iter(self.subject.anchors))
        document, author = (library.corpus.array("authorships", name) for name in ("document", "author"))
        others = (library.about(anchor) > IN_TITLE) & self.evidence.visible
        others[row] = False
        writers = author[others[document]]
        count, best = max(
            ((int((writers == each).sum()), each) for each in author[document == row]), default=(0, 0)
        )
        if count < 3:
            return ""
        name = library.text("authors", "name", best)
        return f"{name} has {counted(count, 'other title')} here on {self._name(anchor)}."
