"""Semantic Scholar: 500 papers a request, a request a second. It knows the ACL Anthology's ids."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from conceptatlas.read.formats.json_values import object_at
from conceptatlas.read.formats.service_records import describe_semantic_scholar
from conceptatlas.read.identity.same_paper import ANTHOLOGY_ID, anthology_id
from conceptatlas.read.services.cited import described, reference_to
from conceptatlas.read.services.connection import RefusedError, Terms
from conceptatlas.read.services.journal import Entry, Journal
from conceptatlas.read.services.service import Found, Page, Service, arxiv_id, batches, document_of, pubmed_id
from conceptatlas.store.documents import Document

BATCH = 500
REFERENCES_IN_A_BATCH = 9999
REFERENCES_IN_A_PAGE = 1000
SEARCH_PAGE = 100
# The search by relevance reaches no further. The other one can only sort by citations.
RANKED_RESULTS = 999
_BRIEF = "title,year,authors,externalIds"
_WHOLE = f"{_BRIEF},abstract,venue,url,citationCount,referenceCount"
_REFERENCES = ",".join(f"references.{name}" for name in _BRIEF.split(","))
_ANTHOLOGY_ADDRESS = re.compile(
    rf"(?:aclanthology\.org|aclweb\.org/anthology(?:/\w/\w{{3}})?)/({ANTHOLOGY_ID.pattern})"
)


class SemanticScholar(Service):
    terms = Terms(
        title="Semantic Scholar",
        address="https://api.semanticscholar.org/graph/v1",
        address_variable="CONCEPTATLAS_SEMANTICSCHOLAR_URL",
        key_variable="SEMANTIC_SCHOLAR_API_KEY",
        key_header="x-api-key",
        key_prefix="",
        seconds_between_requests=1,
    )
    id_pattern = re.compile(
        r"(?:^(?=[0-9a-f]{40}$)|semanticscholar\.org/paper/(?:[^/\s]+/)?)([0-9a-f]{40})\b"
    )

    def keys(self, paper: Document) -> list[str]:
        in_address = _ANTHOLOGY_ADDRESS.search(paper.url)
        values = {
            "": self.id_of(paper),
            "ACL:": anthology_id(paper) or (in_address and in_address[1]),
            "DOI:": paper.doi,
            "ARXIV:": arxiv_id(paper),
            "PMID:": pubmed_id(paper),
        }
        return [prefix + value for prefix, value in values.items() if value]

    def look_up(self, keys: Sequence[str], *, briefly: bool = False) -> Iterator[dict[str, Found | None]]:
        for batch in batches(keys, BATCH):
            for papers in self._batch(batch, _BRIEF if briefly else _WHOLE):
                yield {key: _found(paper) for key, paper in papers.items()}

    def by_title(self, paper: Document) -> list[Found]:
        answer = self.connection.ask(
            "/paper/search/match", {"query": paper.title, "fields": _WHOLE}, may_lack=True
        )
        return [found for candidate in self._data(answer or {}) if (found := _found(candidate))]

    def search(self, query: str, since: int | None, limit: int, place: str | None) -> Page:
        # Words with a hyphen between them match nothing.
        asked: dict[str, Any] = {"query": re.sub(r"(?<=\w)-(?=\w)", " ", query), "fields": _WHOLE}
        if since:
            asked["year"] = f"{since}-"
        if limit > RANKED_RESULTS:
            asked |= {"sort": "citationCount:desc"} | ({"token": place} if place else {})
            answer = self.shaped(self.connection.ask("/paper/search/bulk", asked), dict)
            following = answer.get("token")
        else:
            offset = int(place or 0)
            asked |= {"offset": offset, "limit": min(limit, SEARCH_PAGE, RANKED_RESULTS - offset)}
            answer = self.shaped(self.connection.ask("/paper/search", asked), dict)
            following = str(answer["next"]) if 0 < (answer.get("next") or 0) < RANKED_RESULTS else None
        papers = self._data(answer)
        found = [each for paper in papers if (each := _found(paper))]
        return Page(found, answer.get("total") or 0, following if papers else None)

    def address_of(self, identifier: str) -> str:
        return f"https://www.semanticscholar.org/paper/{identifier}"

    def references(
        self, papers: Mapping[str, Found], journal: Journal
    ) -> Iterator[tuple[str, Sequence[str]]]:
        for batch in batches(papers, BATCH, REFERENCES_IN_A_BATCH, lambda paper: papers[paper].unlisted):
            self._ask_together({paper: papers[paper] for paper in batch}, journal)
            for paper in batch:
                yield paper, self._whole_list(paper, papers[paper], journal)

    def _ask_together(self, papers: Mapping[str, Found], journal: Journal) -> None:
        waiting = {
            found.document.id: paper
            for paper, found in papers.items()
            if 0 < found.unlisted <= REFERENCES_IN_A_PAGE and ("references", found.document.id) not in journal
        }
        for answers in self._batch(list(waiting), _REFERENCES) if waiting else ():
            entries: list[Entry] = []
            for identifier, answer in answers.items():
                cited = self.shaped(answer or {}, dict).get("references") or []
                is_whole = len(cited) >= papers[waiting[identifier]].unlisted
                listed = self._listed(cited, entries)
                entries.append(Entry(("references", identifier), [listed, is_whole], waiting[identifier]))
            journal.put(entries)

    def _whole_list(self, paper: str, found: Found, journal: Journal) -> list[str]:
        """A batch is cut without a word, and so a list that falls short is asked for by itself."""
        identifier = found.document.id
        references, is_whole = journal.get(("references", identifier)) or ([], not found.unlisted)
        paged: list[str] = []
        offset = None if is_whole else 0
        while offset is not None:
            question = ("references", identifier, offset)
            if question not in journal:
                asked = {"fields": _BRIEF, "offset": offset, "limit": REFERENCES_IN_A_PAGE}
                answer = self.connection.ask(f"/paper/{identifier}/references", asked, may_lack=True) or {}
                entries: list[Entry] = []
                listed = self._listed([object_at(each, "citedPaper") for each in self._data(answer)], entries)
                following = answer["next"] if (answer.get("next") or 0) > offset else None
                journal.put([*entries, Entry(question, [listed, following], paper)])
            listed, offset = journal.get(question)
            paged += listed
        return paged if len(paged) >= len(references) else list(references)

    def _listed(self, cited: Sequence[Any], entries: list[Entry]) -> list[str]:
        """Their ids, with what is known of each added to `entries`. A work without an id is spelt out."""
        references = []
        for record in cited:
            if found := _found(record):
                entries.append(described(found.document.id, found, self))
                references.append(found.document.id)
            elif (document := document_of(record, describe_semantic_scholar)) and document.title:
                references.append(reference_to(Found(document), ""))
        return references

    def _batch(self, ids: list[str], fields: str) -> Iterator[dict[str, Any]]:
        """An answer that is too large, or that lacks a place for some id, is asked for in halves."""
        try:
            papers = self.shaped(self.connection.ask("/paper/batch", {"fields": fields}, {"ids": ids}), list)
        except RefusedError as refusal:
            if "No valid paper ids" in str(refusal):
                papers = [None] * len(ids)
            elif "size" in str(refusal):
                papers = []
            else:
                raise
        if len(papers) == len(ids):
            yield dict(zip(ids, papers, strict=True))
        elif len(ids) == 1:
            yield {ids[0]: None}
        else:
            yield from self._batch(ids[: len(ids) // 2], fields)
            yield from self._batch(ids[len(ids) // 2 :], fields)

    def _data(self, answer: Any) -> list[dict[str, Any]]:
        """It is absent where nothing matches, and null where a publisher withholds it."""
        data = self.shaped(self.shaped(answer, dict).get("data") or [], list)
        return [self.shaped(entry, dict) for entry in data]


def _found(paper: Any) -> Found | None:
    document = document_of(paper, describe_semantic_scholar)
    if not (document and document.id):
        return None
    return Found(document, object_at(paper, "externalIds").get("ACL") or "", paper.get("referenceCount") or 0)
