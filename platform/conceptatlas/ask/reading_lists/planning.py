"""A reading list: the subject's prerequisites in order, and then the subject."""

import math
from collections.abc import Iterable

import numpy as np

from conceptatlas.ask.reading_lists.assembly import Draft, assemble, subject_reason
from conceptatlas.ask.reading_lists.dependencies import Dependencies
from conceptatlas.ask.reading_lists.library import Library, library_of
from conceptatlas.ask.reading_lists.prerequisite_steps import StepChooser, prerequisite_drafts
from conceptatlas.ask.reading_lists.reasons import counted, listed
from conceptatlas.ask.reading_lists.request import Request, checked_request
from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas.ask.reading_lists.subject import subject_of
from conceptatlas.ask.reading_lists.syllabus import Scoring, Syllabus
from conceptatlas.ask.reading_lists.teaching import Teacher
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.reading.aboutness import IN_TITLE
from conceptatlas_ml.reading.timeline import UNDATED

PREREQUISITE_SHARE = {"beginner": 0.4, "intermediate": 0.3, "advanced": 0.1}
_MOST_STEPS = 20
# The relevance from which a paper is on the subject. That to words falls more steeply than that to a concept.
_ON_A_CONCEPT, _ON_WORDS = 0.6, 0.2


def reading_list(
    snapshot: Snapshot,
    query: str,
    *,
    size: int = 20,
    known: Iterable[str] = (),
    read: Iterable[str] = (),
    until: int | None = None,
    level: str | None = None,
    depth: int | None = None,
    scoring: Scoring | None = None,
) -> ReadingList:
    request = checked_request(query, size, known, read, until, level, depth)
    return _Planner(library_of(snapshot), request, scoring or Scoring()).plan()


class _Planner:
    def __init__(self, library: Library, request: Request, scoring: Scoring) -> None:
        self._library, self._request = library, request
        self._known = [library.snapshot.names.concept(name) for name in request.known]
        self._read = [library.snapshot.names.document(identifier) for identifier in request.read]
        self._evidence = library.evidence(request.until)
        self._allowed = library.recommendable(request.until)
        self._allowed[self._read] = False
        self._subject = subject_of(library, request.query, self._allowed)
        if self._subject.paper is not None:
            self._allowed &= ~library.successors(self._subject.paper, self._evidence)
        origins = (library.introducer(concept, self._evidence) for concept in self._known)
        self._allowed[[row for row in origins if row not in (None, self._subject.paper)]] = False
        self._syllabus = Syllabus(library, self._evidence, self._allowed, self._read, request.level, scoring)
        self._untaught: list[str] = []
        self._passed_over: list[str] = []

    def plan(self) -> ReadingList:
        library, subject, syllabus = self._library, self._subject, self._syllabus
        final = Draft(subject, "subject", subject_reason(library, self._evidence, subject))
        final.picks = syllabus.origin(subject.concept)
        if subject.paper is not None and self._allowed[subject.paper]:
            final.picks = [syllabus.selection.add(subject.paper, "goal")]
        drafts = self._prerequisites() if final.picks or (subject.relevance * self._allowed).any() else []
        final.picks += syllabus.on_subject(subject, self._request.size - _papers([*drafts, final]))
        drafts = [*drafts, final] if drafts or final.picks else []
        return assemble(library, self._evidence, self._request.query, drafts, self._notes(drafts))

    def _prerequisites(self) -> list[Draft]:
        library, request, syllabus = self._library, self._request, self._syllabus
        share = PREREQUISITE_SHARE[request.level] * (2 if self._subject.paper is not None else 1)
        budget = min(math.floor(share * request.size + 0.5), request.size - 1)
        if not budget or not request.depth:
            return []
        dependencies = Dependencies(library.snapshot)
        known, learned = (
            {library.text("concepts", "id", row) for row in rows}
            for rows in (self._known, self._learned_by_reading())
        )
        chooser = StepChooser(
            library,
            dependencies,
            Teacher(library, syllabus, self._subject),
            self._subject,
            known=dependencies.implied_by(known),
            learned=learned,
            depth=request.depth,
        )
        # A thin subject leaves places that groundwork fills better than loosely related papers would.
        least = _ON_WORDS if self._subject.concept is None else _ON_A_CONCEPT
        on_subject = int(np.count_nonzero(self._subject.relevance * self._allowed >= least))
        spare = max(0, min(request.size - on_subject, 2 * budget, request.size // 2) - budget)
        chosen = chooser.choose(budget, min(max(2, request.size // 3), _MOST_STEPS), spare)
        self._untaught, self._passed_over = chosen.untaught, chosen.passed_over
        return prerequisite_drafts(library, dependencies, self._subject, chosen)

    def _learned_by_reading(self) -> set[int]:
        """The concepts that the papers already read have in their titles, or introduced."""
        library = self._library
        concepts, about = library.by_document.gather(np.array(self._read, int), np.ones(len(self._read)))
        return {
            *concepts[about > IN_TITLE].tolist(),
            *library.introduced_by(self._read, self._evidence).tolist(),
        }

    def _notes(self, drafts: list[Draft]) -> list[str]:
        request, notes = self._request, list(self._subject.notes)
        papers = "unread paper" if request.read else "paper"
        span = "" if request.until is None else f" up to {request.until}"
        if not drafts:
            return [*notes, f"This atlas has no {papers} on the subject{span}."]
        if _papers(drafts) < request.size:
            notes.append(f"This atlas has only {counted(_papers(drafts), papers)} for such a list{span}.")
        if self._subject.concept is not None:
            rows = [pick.row for pick in drafts[-1].picks]
            using = int(np.count_nonzero(self._library.about(self._subject.concept)[rows]))
            if rows and not using:
                notes.append("The subject's papers word it differently, or are merely related.")
            elif 3 * using < len(rows):
                notes.append(
                    f"The term is in only {using} of the subject's papers. The others are merely related."
                )
        if self._untaught:
            notes.append(
                f"The subject builds on {listed(self._untaught)}, which no paper here seems to teach. "
                "A textbook may serve you better."
            )
        if self._passed_over:
            which = "it if it is" if len(self._passed_over) == 1 else "any that are"
            notes.append(
                f"The subject {'also ' if self._untaught or len(drafts) > 1 else ''}builds on "
                f"{listed(self._passed_over)}. Ask for a list on {which} new to you."
            )
        elif len(drafts) == 1 and request.depth and request.size >= 5 and not self._untaught:
            beyond = " beyond what you know" if request.known or request.read else ""
            notes.append(f"This atlas has no papers on prerequisites of the subject{beyond}.")
        undated = sum(self._library.years[pick.row] == UNDATED for draft in drafts for pick in draft.picks)
        if undated and request.until is not None:
            notes.append(
                f"The list holds {counted(undated, 'paper')} with no year, which may be later than {request.until}."
            )
        return notes


def _papers(drafts: list[Draft]) -> int:
    return sum(len(draft.picks) for draft in drafts)
