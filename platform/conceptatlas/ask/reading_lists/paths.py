"""The shortest way to learn one concept for someone who knows another."""

from functools import partial

from conceptatlas.ask import facts
from conceptatlas.ask.reading_lists.absent import of_step
from conceptatlas.ask.reading_lists.assembly import assemble
from conceptatlas.ask.reading_lists.dependencies import Dependencies
from conceptatlas.ask.reading_lists.drafts import Draft, Shelf
from conceptatlas.ask.reading_lists.groundwork import groundwork, needs, step_for
from conceptatlas.ask.reading_lists.library import Library
from conceptatlas.ask.reading_lists.ranking import rank
from conceptatlas.ask.reading_lists.request import LEVELS
from conceptatlas.ask.reading_lists.results import ReadingList
from conceptatlas.ask.reading_lists.shape import laid_out, subject_papers
from conceptatlas.ask.reading_lists.subject import concept_subject
from conceptatlas.errors import InputError
from conceptatlas.store.snapshot import Snapshot

# Papers for the goal; and steps, where no chain leads to it.
FEW = 3


def learning_path(snapshot: Snapshot, start: str, goal: str) -> ReadingList:
    """The shortest chain of dependencies. Without one, the prerequisites that the start leaves open."""
    library, dependencies = snapshot.load(Library), Dependencies(snapshot)
    known, wanted = snapshot.names.concept(start), snapshot.names.concept(goal)
    if known == wanted:
        raise InputError(f"{start!r} and {goal!r} are the same concept, so there is no path between them.")
    [(start_id, first)], subject = (
        facts.named_rows(snapshot, "concept", [known]),
        concept_subject(library, wanted),
    )
    shelf, evidence, goal_id = Shelf(library, None, []), library.evidence(None), library.concept_id(wanted)
    dependencies.names[goal_id] = subject.name
    final = Draft(subject.name, goal_id, "subject", "Your goal.", shelf.texts_for(goal_id, subject.name))
    shelf.take(final.picks)

    drafts, notes = [], []
    if chain := dependencies.shortest_chain(goal_id, start_id)[::-1]:
        reason = f"You know this. Needed for {dependencies.names[chain[0].concept]}. {chain[0].reason}"
        drafts = [Draft(first, start_id, "start", reason.strip())]
        for link in chain[1:]:
            drafts.append(step_for(shelf, dependencies, link))
            shelf.take(drafts[-1].picks)
        for number, draft in enumerate(drafts, 1):
            draft.needed_for = (number + 1,)
    elif dependencies.shortest_chain(start_id, goal_id):
        notes.append(f"In this atlas {first} builds on {subject.name}, so you may know it already.")
    else:
        steps = needs(dependencies, {goal_id: 1.0}, 1, dependencies.implied_by({start_id}))
        drafts, lack = groundwork(shelf, dependencies, steps, FEW, partial(of_step, library, evidence))
        instead = f" These are the main prerequisites that {first} does not give you." if drafts else ""
        notes.append(f"No chain of prerequisites leads from {first} to {subject.name}.{instead}")
        final.reason = f"{final.reason} {lack}".strip()
    shelf.ban([goal_id])
    ranked = rank(library, evidence, subject)
    rows = subject_papers(library, evidence, shelf, ranked, LEVELS["beginner"], FEW - len(final.picks))
    drafts += laid_out(library, evidence, ranked, final, rows)
    return assemble(library, evidence, ranked.members, f"from {first} to {subject.name}", drafts, notes)
