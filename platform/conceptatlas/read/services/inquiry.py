"""Asking one service about papers. What the journal knows is not asked again."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from conceptatlas.read.fields import distinct
from conceptatlas.read.services import matching
from conceptatlas.read.services.cited import described
from conceptatlas.read.services.connection import RefusedError
from conceptatlas.read.services.journal import Entry, Journal, Question
from conceptatlas.read.services.service import Found, Service
from conceptatlas.store.documents import Document
from conceptatlas.store.progress import Progress

log = logging.getLogger("conceptatlas")

# More titles than this refused in a row are no fault of the titles.
_REFUSALS = 5


class Inquiry:
    """If the service stops answering, `found` and `rewritten` still give all that it has answered."""

    def __init__(self, service: Service, journal: Journal, progress: Progress) -> None:
        self.service, self.journal, self._progress = service, journal, progress
        # By the id of the paper that was asked about.
        self.found: dict[str, Found] = {}
        # By the service's id: the atlas's id of a paper, and the reference to a work outside it.
        self.held: dict[str, str] = {}
        self._references: dict[str, str] = {}
        self._listed: set[str] = set()

    def find_by_id(self, papers: Sequence[Document], *, are_works: bool = False) -> None:
        """A paper's next id is tried once the one before it has failed."""
        for paper in papers:
            if stored := self.journal.get(_record(paper)):
                self.found[paper.id] = Found.from_json(stored)
        waiting = [(paper, self.service.keys(paper)) for paper in papers if paper.id not in self.found]
        while askers := self._next_keys(waiting):
            done = 0
            self._progress("asking_by_id", done, len(askers))
            for answers in self.service.look_up(list(askers)):
                self.journal.put(
                    self._noted(
                        paper, key, found if found and matching.agrees(paper, found, are_works) else None
                    )
                    for key, found in answers.items()
                    for paper in askers[key]
                )
                done += len(answers)
                self._progress("asking_by_id", done, len(askers))
            waiting = [(paper, keys) for paper, keys in waiting if paper.id not in self.found]

    def find_by_title(self, papers: Sequence[Document], *, are_works: bool = False) -> None:
        """A cited work's year is often its preprint's, and the work may prove to be a paper that is held."""
        waiting = [
            paper
            for paper in papers
            if paper.id not in self.found
            and matching.can_be_sure_of(paper)
            and _miss(paper, "title") not in self.journal
        ]
        taken = set() if are_works else set(self.held)
        refusals = 0
        for done, paper in enumerate(waiting):
            self._progress("asking_by_title", done, len(waiting))
            try:
                candidates, refusals = self.service.by_title(paper), 0
            except RefusedError as refusal:
                if (refusals := refusals + 1) > _REFUSALS:
                    raise
                log.warning(f"{paper.id}: {refusal}")
                continue
            found = matching.sure_match(paper, candidates, years_off=1 if are_works else 0)
            if found and found.document.id in taken:
                found = None
            self.journal.put([self._noted(paper, "title", found)])
            if found and not are_works:
                taken.add(found.document.id)
        if waiting:
            self._progress("asking_by_title", len(waiting), len(waiting))

    def hold(self, papers: Iterable[Document]) -> None:
        """These are in the atlas, so references to those that were found lead to them."""
        for paper in papers:
            if paper.id in self.found:
                self.held.setdefault(self.found[paper.id].document.id, paper.id)

    def adopt(self, new: Document, found: Found) -> None:
        """Make this record a paper of the atlas."""
        self.journal.put([self._noted(new, "", found)])
        self.hold([new])

    def list_references(self, papers: Iterable[str]) -> None:
        waiting = {
            paper: self.found[paper] for paper in papers if paper in self.found and paper not in self._listed
        }
        total = sum(bool(found.unlisted) for found in waiting.values())
        done = 0
        for paper, references in self.service.references(waiting, self.journal):
            found = waiting[paper]
            self.found[paper] = found._replace(document=replace(found.document, references=tuple(references)))
            self._listed.add(paper)
            if found.unlisted:
                done += 1
                self._progress("asking_for_references", done, total)

    def name_works(self, references: Iterable[str], *, cited_by: int = 1) -> None:
        """Learn the titles of the works that these references give only an id for, most cited first."""
        bare: Counter[str] = Counter()
        for reference, count in Counter(references).items():
            if (identifier := self._own_id(reference)) and " " in reference:
                self._references.setdefault(identifier, reference)
            elif identifier:
                bare[identifier] += count
        keys = {
            self.service.keys(Document("", url=self.service.address_of(identifier)))[0]: identifier
            for identifier, count in bare.most_common()
            if count >= cited_by
            and identifier not in self.held
            and identifier not in self._references
            and ("work", identifier) not in self.journal
        }
        done = 0
        for answers in self.service.look_up(list(keys), briefly=True):
            self.journal.put(described(keys[key], found, self.service) for key, found in answers.items())
            done += len(answers)
            self._progress("asking_for_works", done, len(keys))

    def rewritten(self, references: Iterable[str]) -> tuple[str, ...]:
        """A paper of the atlas is cited by the service's id alone, and any other work by a whole reference."""
        return distinct(map(self._rewritten, references))

    def _rewritten(self, reference: str) -> str:
        identifier = self._own_id(reference)
        if identifier in self.held:
            return identifier
        if not identifier or " " in reference:
            return reference
        if identifier not in self._references and (whole := self.journal.get(("work", identifier))):
            self._references[identifier] = whole
        return self._references.get(identifier, reference)

    def _own_id(self, reference: str) -> str:
        """Of a bare id or of a reference as `cited` writes it. Any other is the user's, and stays as it is."""
        identifier = self.service.id_in(reference)
        is_own = reference == identifier or reference.endswith(self.service.address_of(identifier))
        return identifier if is_own else ""

    def _next_keys(self, waiting: Sequence[tuple[Document, list[str]]]) -> dict[str, list[Document]]:
        askers = defaultdict(list)
        for paper, keys in waiting:
            if key := next((key for key in keys if _miss(paper, key) not in self.journal), None):
                askers[key].append(paper)
        return askers

    def _noted(self, paper: Document, key: str, found: Found | None) -> Entry:
        if found is None:
            return Entry(_miss(paper, key), None, paper.id)
        self.found[paper.id] = found
        return Entry(_record(paper), found.to_json(), paper.id, found.document.title)


def _record(paper: Document) -> Question:
    """Not by the key that found it: a run that was cut short may have given the paper a DOI since."""
    return ("record", paper.id, paper.title)


def _miss(paper: Document, key: str) -> Question:
    """With all that a match rests on, so that a paper that the user has mended is asked for anew."""
    return ("miss", paper.id, key, paper.title, paper.year, *paper.authors[:1])
