"""The shortest way to learn one concept for someone who knows another."""

from conceptatlas.ask.reading_lists.assembly import Draft, assemble, subject_reason
from conceptatlas.ask.reading_lists.dependencies import Dependencies
from conceptatlas.ask.reading_lists.library import library_of
from conceptatlas.ask.reading_lists.prerequisite_steps import StepChooser, prerequisite_drafts, why_needed
from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas.ask.reading_lists.subject import concept_subject
from conceptatlas.ask.reading_lists.syllabus import Scoring, Syllabus
from conceptatlas.ask.reading_lists.teaching import Teacher
from conceptatlas.errors import InputError
from conceptatlas.store.snapshot import Snapshot

LONGEST_CHAIN = 8
_PAPERS_A_STEP = 2
_PAPERS_ON_GOAL = 3
_STEPS_WITHOUT_CHAIN = 3


def learning_path(snapshot: Snapshot, start: str, goal: str) -> ReadingList:
    """The shortest chain of dependencies. Without one, the prerequisites that the start leaves open."""
    library, dependencies = library_of(snapshot), Dependencies(snapshot)
    known, wanted = snapshot.names.concept(start), snapshot.names.concept(goal)
    first, last = concept_subject(library, known), concept_subject(library, wanted)
    if known == wanted:
        raise InputError(f"{start!r} and {goal!r} are the same concept, so there is no path between them.")
    start_id, goal_id = library.text("concepts", "id", known), library.text("concepts", "id", wanted)
    evidence = library.evidence(None)
    syllabus = Syllabus(library, evidence, library.recommendable(None), [], "intermediate", Scoring())
    final = Draft(last, "subject", subject_reason(library, evidence, last), syllabus.origin(wanted))
    teacher = Teacher(library, syllabus, last)
    drafts: list[Draft] = []
    notes = []

    if chain := dependencies.shortest_chain(goal_id, start_id, LONGEST_CHAIN)[::-1]:
        drafts.append(Draft(first, "start", f"You know this. {why_needed(library, chain[:1])}", [], (2,)))
        for link in chain[1:]:
            concept = library.concept_row(link.prerequisite)
            picks = teacher.teach(concept, _PAPERS_A_STEP)
            step = concept_subject(library, concept)
            drafts.append(Draft(step, "prerequisite", why_needed(library, [link]), picks, (len(drafts) + 2,)))
    elif dependencies.shortest_chain(start_id, goal_id, LONGEST_CHAIN):
        notes.append(f"In this atlas {first.name} builds on {last.name}, so you may know it already.")
    else:
        given = dependencies.implied_by({start_id})
        chooser = StepChooser(library, dependencies, teacher, last, known=given, learned=set(), depth=1)
        chosen = chooser.choose(_STEPS_WITHOUT_CHAIN, _STEPS_WITHOUT_CHAIN)
        drafts = prerequisite_drafts(library, dependencies, last, chosen)
        instead = f" These are the main prerequisites that {first.name} does not give you." if drafts else ""
        notes.append(f"No chain of prerequisites leads from {first.name} to {last.name}.{instead}")
    final.picks += syllabus.on_subject(last, _PAPERS_ON_GOAL - len(final.picks))
    return assemble(library, evidence, f"from {first.name} to {last.name}", [*drafts, final], notes)
