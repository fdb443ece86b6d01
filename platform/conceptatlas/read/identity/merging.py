"""Bring newly read documents into those that an atlas already holds."""

from collections.abc import Sequence
from dataclasses import replace

from conceptatlas.read.identity import combining
from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.combining import filled, overlaid, richness
from conceptatlas.read.identity.copies import find_copies, same_under_one_id
from conceptatlas.read.identity.finder import Finder
from conceptatlas.read.records import Intake
from conceptatlas.store.documents import Document


def take_in(
    stored: Sequence[Document], intake: Intake, *, replacing: bool = False, has_others: bool = False
) -> list[Document]:
    """The atlas's documents after the intake, sorted by id.

    A stored paper keeps its id and is never lost. With `replacing`, whatever comes under its id wins.
    If the atlas `has_others`, `stored` are those of its papers that the intake may touch.
    """
    held = {paper.id: paper for paper in stored}
    arrivals = sorted(intake.documents, key=lambda paper: paper.id)
    if replacing:
        held = _without_replaced(held, arrivals)
    homes = _homes(held, arrivals, intake) if held or has_others else {new.id: new.id for new in arrivals}
    taken = held.keys() | homes.values()
    moved = {name: home for name, home in homes.items() if name != home and name in taken}
    for arrival in arrivals:
        home, key = homes[arrival.id], intake.keys.get(arrival.id)
        new = combining.with_id(combining.with_new_ids(arrival, moved), home)
        old = held.setdefault(home, new)
        if old is new or old == new:
            continue
        is_own_id = home in (arrival.id, key) or home.startswith(f"{key or arrival.id}-")
        if is_own_id and replacing:
            held[home] = overlaid(old, new)
        elif is_own_id and not (key and _outranks(old, new)):
            held[home] = _updated(old, new)
        else:
            held[home] = _enriched(old, new)
    documents = [held[name] for name in sorted(held)]
    combining.fill(documents, intake.fillings, overlaid if replacing else filled)
    combining.fill(documents, combining.as_fillings(intake.citations))
    return documents


def _without_replaced(held: dict[str, Document], arrivals: Sequence[Document]) -> dict[str, Document]:
    """A paper that gives up its id goes. Its successor may be here already, under a suffix."""
    successors = {
        new.id: new for new in arrivals if new.id in held and not same_under_one_id(held[new.id], new)
    }
    kept = {name: old for name, old in held.items() if name not in successors}
    for old in list(kept.values()):
        for key in successors.keys() & old.other_ids:
            if key not in kept and old.id.startswith(f"{key}-") and same_under_one_id(old, successors[key]):
                kept[key] = combining.with_id(kept.pop(old.id), key)
                break
    return kept


def _homes(held: dict[str, Document], arrivals: Sequence[Document], intake: Intake) -> dict[str, str]:
    """The id that each new document has in the atlas."""
    papers = [*held.values(), *arrivals]
    # The new ones are different papers, but for those that the atlas already knows to be one.
    owners = {name: old.id for old in held.values() for name in old.other_ids if name not in held}

    def named(index: int) -> dict[str, str]:
        return {"": owners.get(papers[index].id, papers[index].id)} if index >= len(held) else {}

    homes: dict[str, str] = {}
    taken = {paper.id for paper in papers}
    for group in find_copies(Finder(papers, len(held), named), revisions=True):
        first = papers[group[0]]
        home = first.id
        if group[0] >= len(held) and home in held:
            home = combining.free_id(intake.keys.get(home, home), first, taken.__contains__)
            taken.add(home)
        homes |= {papers[index].id: home for index in group if index >= len(held)}
    return homes


def _outranks(one: Document, other: Document) -> bool:
    """Whatever their richness: the Anthology's record beats all, and any other a preprint's or a PDF's."""
    if identity.anthology_id(one) and one.author_ids and "aclanthology.org" in one.url:
        return True
    if one.doi and identity.is_preprint(other.doi) and not identity.is_preprint(one.doi):
        return not identity.is_bare_file(one)
    return identity.is_bare_file(other) and bool(one.venue and one.authors)


def _enriched(old: Document, new: Document) -> Document:
    """The same paper from another source: the richer metadata wins, and a tie changes nothing."""
    if not _outranks(old, new) and (_outranks(new, old) or richness(new) > richness(old)):
        return overlaid(old, new)
    return filled(old, new)


def _updated(old: Document, new: Document) -> Document:
    """The same paper under its own id: a change replaces what it touches, and a poorer copy fills only gaps."""
    if old.title and not new.title:
        return filled(old, new)
    if not (new.year or new.authors or new.abstract) and (old.year or old.authors or old.abstract):
        # A full text, whose title may come from a PDF with its errors.
        return replace(filled(old, new), text=new.text or old.text, label=new.label or old.label)
    if richness(new) < richness(old) and _says_nothing_else(old, new):
        return filled(old, new)
    return overlaid(old, new)


def _says_nothing_else(old: Document, new: Document) -> bool:
    same_words = all(
        not known or identity.text_key(known).startswith(identity.text_key(stated))
        for known, stated in ((old.title, new.title), (old.abstract, new.abstract), (old.label, new.label))
    )
    is_changed = {"text", "year"}.intersection(combining.disputed(old, new))
    return same_words and not is_changed and not identity.authors_differ(old, new)
