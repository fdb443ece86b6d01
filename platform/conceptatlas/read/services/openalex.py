"""OpenAlex: lists of up to 100 works a request, paid for from a daily budget."""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote

from conceptatlas.read.fields import parse_doi
from conceptatlas.read.formats.json_values import object_at
from conceptatlas.read.formats.service_records import describe_openalex
from conceptatlas.read.services.connection import Terms
from conceptatlas.read.services.service import Found, Page, Service, arxiv_id, batches, document_of, pubmed_id
from conceptatlas.store.documents import Document

PAGE = 100
# An address may have 4,094 bytes in all.
FILTER_BYTES = 3500
SEARCH_COST = 10
_BRIEF = "id,ids,doi,title,publication_year,authorships,cited_by_count"
_WHOLE = f"{_BRIEF},primary_location,biblio,language,is_retracted,abstract_inverted_index,referenced_works"
_FILTER_SYNTAX = re.compile(r"[,|+]")
_SEARCH_SYNTAX = re.compile(r'["“”*?~|\\]')


class OpenAlex(Service):
    terms = Terms(
        title="OpenAlex",
        address="https://api.openalex.org",
        address_variable="CONCEPTATLAS_OPENALEX_URL",
        key_variable="OPENALEX_API_KEY",
        key_header="Authorization",
        key_prefix="Bearer ",
        seconds_between_requests=0.01,
        slow_down_statuses=(429, 403),
    )
    id_pattern = re.compile(r"(?:^(?=W\d{4,}$)|openalex\.org/)(W\d+)\b")

    def keys(self, paper: Document) -> list[str]:
        """A key is a filter, or the path of one work."""
        keys = []
        if identifier := self.id_of(paper):
            # A filter does not find a work that was merged into another, but its path leads there.
            keys += [f"openalex:{identifier}", f"/works/{identifier}"]
        for doi in (paper.doi.lower(), arxiv_id(paper) and f"10.48550/arxiv.{arxiv_id(paper).lower()}"):
            if doi:
                keys.append(f"/works/doi:{quote(doi)}" if _FILTER_SYNTAX.search(doi) else f"doi:{doi}")
        if pubmed_id(paper):
            keys.append(f"pmid:{pubmed_id(paper)}")
        return list(dict.fromkeys(keys))

    def look_up(self, keys: Sequence[str], *, briefly: bool = False) -> Iterator[dict[str, Found | None]]:
        select = _BRIEF if briefly else _WHOLE
        for name in ("openalex", "doi", "pmid"):
            values = [key.partition(":")[2] for key in keys if key.startswith(f"{name}:")]
            for batch in batches(values, PAGE, FILTER_BYTES, lambda value: len(quote(f"{value}|"))):
                answers: dict[str, Found | None] = {f"{name}:{value}": None for value in batch}
                works = self._all_works({"filter": f"{name}:{'|'.join(batch)}", "select": select})
                # Of two records with one DOI, the more cited stands.
                for work in sorted(works, key=lambda work: work.get("cited_by_count") or 0):
                    if (key := f"{name}:{_value_of(work, name)}") in answers:
                        answers[key] = _found(work)
                yield answers
        for path in (key for key in keys if key.startswith("/")):
            work = self.connection.ask(path, {"select": select}, cost=0, may_lack=True)
            yield {path: _found(work) if work else None}

    def by_title(self, paper: Document) -> list[Found]:
        phrase = " ".join(_SEARCH_SYNTAX.sub(" ", paper.title).split())
        query = {"search": f'"{phrase}"', "select": _WHOLE, "per_page": 25}
        if paper.year:
            query["filter"] = f"publication_year:{paper.year - 1}-{paper.year + 1}"
        works, _ = self._works(query, SEARCH_COST)
        return [found for work in works if (found := _found(work))]

    def search(self, query: str, since: int | None, limit: int, place: str | None) -> Page:
        # A question mark is taken for a wildcard, and refused.
        asked = {
            "search": query.rstrip("? "),
            "select": _WHOLE,
            "per_page": min(limit, PAGE),
            "cursor": place or "*",
        }
        if since:
            asked["filter"] = f"from_publication_date:{since:04}-01-01"
        works, meta = self._works(asked, SEARCH_COST)
        found = [each for work in works if (each := _found(work))]
        return Page(found, meta.get("count") or 0, meta.get("next_cursor") if works else None)

    def address_of(self, identifier: str) -> str:
        return f"https://openalex.org/{identifier}"

    def _all_works(self, query: dict[str, Any]) -> list[dict[str, Any]]:
        works: list[dict[str, Any]] = []
        cursor: str | None = "*"
        while cursor:
            page, meta = self._works(query | {"per_page": PAGE, "cursor": cursor})
            works += page
            cursor = meta.get("next_cursor") if page and len(works) < (meta.get("count") or 0) else None
        return works

    def _works(self, query: dict[str, Any], cost: int = 1) -> tuple[list[dict[str, Any]], dict[str, Any]]:
        answer = self.shaped(self.connection.ask("/works", query, cost=cost), dict)
        return [self.shaped(work, dict) for work in self.shaped(answer.get("results"), list)], object_at(
            answer, "meta"
        )


def _found(work: Any) -> Found | None:
    document = document_of(work, describe_openalex)
    return Found(document) if document and document.id else None


def _value_of(work: dict[str, Any], name: str) -> str:
    if name == "doi":
        return parse_doi(str(work.get("doi"))).lower()
    address = work.get("id") if name == "openalex" else object_at(work, "ids").get(name)
    return str(address).rstrip("/").rpartition("/")[2]
