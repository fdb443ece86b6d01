"""Bring newly read documents into those that an atlas already holds."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from conceptatlas.read.fields import distinct
from conceptatlas.read.identity import same_paper as identity
from conceptatlas.read.identity.combining import filled, is_supplement, richness, with_citations, with_new_ids
from conceptatlas.read.identity.grouping import free_id, suffixed_ids
from conceptatlas.read.records import Citation, Intake
from conceptatlas.store.documents import Document


def take_in(stored: Sequence[Document], intake: Intake) -> list[Document]:
    """The atlas's documents after the intake, sorted by id. A stored paper never changes its id."""
    held = {document.id: document for document in stored}
    homes = _homes(held, intake)
    new_ids = {old: home for old, home in homes.items() if old != home}
    for arrival in intake.documents:
        home, key = homes[arrival.id], intake.keys.get(arrival.id)
        new = with_new_ids(replace(arrival, id=home), new_ids) if new_ids else arrival
        old = held.setdefault(home, new)
        if old == new:
            continue
        under_own_id = home in (arrival.id, key) or (key is not None and home in suffixed_ids(key, arrival))
        is_update = under_own_id and not (key and _outranks(old, new))
        held[home] = _updated(old, new) if is_update else _enriched(old, new)
    documents, _ = with_citations([held[id_] for id_ in sorted(held)], intake.citations)
    vanished = {old: home for old, home in new_ids.items() if old not in held}
    return [with_new_ids(document, vanished) for document in documents] if vanished else documents


def _homes(held: dict[str, Document], intake: Intake) -> dict[str, str]:
    """The id that each new document has in the atlas. They are different papers, so no two share one."""
    homes: dict[str, str] = {}
    claimed: set[str] = set()

    def settle(waiting: list[Document], find: Callable[[Document], str | None]) -> list[Document]:
        for new in waiting:
            home = find(new)
            if home is not None and home not in claimed:
                homes[new.id] = home
                claimed.add(home)
        return [new for new in waiting if new.id not in homes]

    def is_taken(candidate: str) -> bool:
        return candidate in held or candidate in claimed

    waiting = sorted(intake.documents, key=lambda document: document.id)
    waiting = settle(waiting, lambda new: _home_by_id(new, intake.keys.get(new.id), held))
    lookalikes = _Lookalikes(list(held.values()), waiting)
    waiting = settle(waiting, lambda new: lookalikes.find(new, claimed))
    waiting = settle(waiting, lambda new: _revised(new, intake.keys.get(new.id), held))
    waiting = settle(waiting, lambda new: None if new.id in held else new.id)
    settle(waiting, lambda new: free_id(intake.keys.get(new.id, new.id), new, is_taken))
    return homes


def unplaced_citations(documents: Sequence[Document], intake: Intake) -> list[Citation]:
    """The intake's pairs whose citing paper is not in the atlas either, to be reported."""
    return with_citations(documents, intake.citations)[1]


def _home_by_id(new: Document, key: str | None, held: dict[str, Document]) -> str | None:
    if key is None:
        if new.id not in held:
            return None
        if not identity.clearly_differ(held[new.id], new):
            return new.id
        # It may have been given a suffix when it first came in beside the holder of its id.
        return next((id_ for id_ in suffixed_ids(new.id, new) if id_ in held), new.id)
    if key not in held and new.id not in held:
        return None
    for candidate in (new.id, key, *suffixed_ids(key, new)):
        if candidate in held and identity.same_under_one_key(held[candidate], new):
            return candidate
    return None


def _revised(new: Document, key: str | None, held: dict[str, Document]) -> str | None:
    if key is None or key not in held:
        return None
    if identity.ANTHOLOGY_ID.fullmatch(key):
        return None if identity.clearly_differ(held[key], new) else key
    return key if identity.is_revision(held[key], new) else None


class _Lookalikes:
    """The stored papers that share a DOI or a title with one of the new ones."""

    def __init__(self, stored: Sequence[Document], new: Sequence[Document]) -> None:
        self._by_doi: dict[str, list[Document]] = defaultdict(list)
        self._by_title: dict[str, list[Document]] = defaultdict(list)
        if not (stored and new):
            return
        dois = {document.doi.lower() for document in new} - {""}
        titles = {identity.text_key(document.title) for document in new} - {""}
        for document in stored:
            if document.doi.lower() in dois:
                self._by_doi[document.doi.lower()].append(document)
            if (title := identity.text_key(document.title)) in titles:
                self._by_title[title].append(document)

    def find(self, new: Document, claimed: set[str]) -> str | None:
        if not (self._by_doi or self._by_title):
            return None
        searches = (
            (self._by_doi.get(new.doi.lower(), []), identity.same_by_doi),
            (self._by_title.get(identity.text_key(new.title), []), identity.same_by_title),
        )
        from_anthology = identity.ANTHOLOGY_ID.fullmatch(new.id)
        for candidates, same in searches:
            matches = [
                old.id
                for old in candidates
                if old.id not in claimed
                and not (from_anthology and identity.ANTHOLOGY_ID.fullmatch(old.id))
                and same(old, new)
            ]
            if matches:
                return min(matches)
        return None


def _outranks(one: Document, other: Document) -> bool:
    """Whatever their richness, the Anthology's record beats another's, and any record beats a PDF's guesses."""
    if identity.ANTHOLOGY_ID.fullmatch(one.id) and one.author_ids and "aclanthology.org" in one.url:
        return True
    return identity.is_bare_file(other) and bool(one.venue and one.authors)


def _enriched(old: Document, new: Document) -> Document:
    """The same paper from another source: the richer metadata wins, and a tie changes nothing."""
    if not _outranks(old, new) and (_outranks(new, old) or richness(new) > richness(old)):
        return _overlaid(old, new)
    return filled(old, new)


def _overlaid(old: Document, new: Document) -> Document:
    return replace(filled(new, old), references=distinct(old.references + new.references))


def _updated(old: Document, new: Document) -> Document:
    """The same paper under its own id: a change replaces what it touches, and a poorer copy fills only gaps."""
    if is_supplement(new) and not is_supplement(old):
        return replace(filled(old, new), text=new.text or old.text, label=new.label or old.label)
    if identity.clearly_differ(old, new):
        return new
    if richness(new) < richness(old) and _says_nothing_else(old, new):
        return filled(old, new)
    return _overlaid(old, new)


def _says_nothing_else(old: Document, new: Document) -> bool:
    same_words = all(
        not known or identity.text_key(known).startswith(identity.text_key(stated))
        for known, stated in ((old.title, new.title), (old.abstract, new.abstract), (old.label, new.label))
    )
    same_text = new.text in ("", old.text) or not old.text
    return (
        same_words
        and same_text
        and not identity.years_differ(old, new)
        and not identity.authors_differ(old, new)
    )
