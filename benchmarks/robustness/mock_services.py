"""OpenAlex and Semantic Scholar on loopback, as their documentation describes them, for tests and benchmarks.

It refuses what they refuse, so a client that passes here keeps to their limits.
"""

import contextlib
import hashlib
import json
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

NOT_FOUND_PAGE = "<!doctype html>\n<html lang=en>\n<title>404 Not Found</title>\n<h1>Not Found</h1>\n"
_WORK_FIELDS = (
    "id ids doi title publication_year authorships cited_by_count primary_location type biblio language "
    "is_retracted abstract_inverted_index referenced_works"
)
_PAPER_FIELDS = "title year authors externalIds abstract venue url citationCount referenceCount"


@dataclass
class Paper:
    name: str
    title: str
    year: int | None = None
    authors: tuple[str, ...] = ()
    abstract: str = ""
    venue: str = ""
    doi: str = ""
    # As Semantic Scholar names them: ACL, ArXiv, PubMed.
    other_ids: dict[str, str] = field(default_factory=dict)
    citations: int = 0
    # Other papers' names. One that names none is a title which the service could not match.
    references: tuple[str, ...] = ()
    withheld: bool = False
    retracted: bool = False

    def __post_init__(self) -> None:
        self.hash = hashlib.sha1(self.name.encode()).hexdigest()
        self.work_id = f"W{int(self.hash[:11], 16)}"


class Request(NamedTuple):
    path: str
    query: dict[str, str]
    body: Any
    headers: dict[str, str]


class Reply(NamedTuple):
    status: int
    body: Any
    headers: dict[str, str] | None = None
    # The connection drops after this many bytes of the body, or at -1 before any answer.
    cut_at: int | None = None


class _BadRequestError(Exception):
    pass


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


class Services:
    def __init__(self, papers: Iterable[Paper]) -> None:
        self.papers = {paper.name: paper for paper in papers}
        self.address = ""
        self.requests: list[Request] = []
        self.answered: list[Request] = []
        # May answer in the service's place.
        self.fault: Callable[[Request], Reply | None] = lambda request: None
        self.credits = 1000
        self.merged: dict[str, str] = {}
        self.references_in_a_batch = 9999
        self.bytes_in_a_batch = 10_000_000
        self._by_key: dict[str, list[Paper]] = defaultdict(list)
        for paper in self.papers.values():
            ids = paper.other_ids | {"DOI": paper.doi, "openalex": paper.work_id}
            for kind, value in ids.items():
                self._by_key[f"{kind}:{value}".lower().replace("pubmed:", "pmid:")].append(paper)
            self._by_key[paper.hash].append(paper)
            self._by_key[f"title:{' '.join(_words(paper.title))}"].append(paper)

    def environment(self) -> dict[str, str]:
        return {
            "CONCEPTATLAS_OPENALEX_URL": self.address,
            "CONCEPTATLAS_SEMANTICSCHOLAR_URL": f"{self.address}/graph/v1",
        }

    def answer(self, request: Request, length: int) -> Reply:
        self.requests.append(request)
        if reply := self.fault(request):
            return reply
        try:
            reply = (
                self._semantic_scholar(request)
                if request.path.startswith("/graph/v1/")
                else self._openalex(request, length)
            )
        except _BadRequestError as error:
            reply = Reply(400, {"error": str(error)})
        if reply.status != 429:
            self.answered.append(request)
        return reply

    # OpenAlex

    def _openalex(self, request: Request, length: int) -> Reply:
        if length > 4094:
            raise _BadRequestError("Request URL too long")
        cost = 0 if request.path != "/works" else 10 if "search" in request.query else 1
        is_spent = cost > self.credits
        self.credits -= 0 if is_spent else cost
        headers = {"X-RateLimit-Remaining": str(self.credits), "X-RateLimit-Reset": "12000"}
        if is_spent:
            return Reply(429, {"error": "Rate limit exceeded"}, headers)
        select = _chosen(request.query.get("select", "id"), _WORK_FIELDS)
        if request.path == "/works":
            return Reply(200, self._list(request.query, select), headers)
        name = request.path.removeprefix("/works/")
        if name in self.merged:
            location = f"/works/{self.merged[name]}?select={','.join(select)}"
            return Reply(301, "", headers | {"Location": location})
        found = self._by_key.get((name if name.startswith("doi:") else f"openalex:{name}").lower())
        return Reply(200, self._work(found[0], select), headers) if found else Reply(404, NOT_FOUND_PAGE)

    def _list(self, query: dict[str, str], select: list[str]) -> dict[str, Any]:
        size = int(query.get("per_page", 25))
        if size > 100 or re.search(r"[*?]", query.get("search", "")):
            raise _BadRequestError("Invalid query parameters")
        papers: Iterable[Paper] = self._search(query["search"]) if "search" in query else self.papers.values()
        for name, _, value in (part.partition(":") for part in query.get("filter", "").split(",") if part):
            if name in ("doi", "openalex", "pmid") and value.count("|") < 100 and "+" not in value:
                papers = [
                    paper
                    for each in value.split("|")
                    for paper in self._by_key.get(f"{name}:{each}".lower(), ())
                ]
            elif name in ("from_publication_date", "publication_year"):
                last = int(value[5:]) if name == "publication_year" else 9999
                papers = [paper for paper in papers if int(value[:4]) <= (paper.year or 0) <= last]
            else:
                raise _BadRequestError(f"Invalid filter: {name}")
        papers, start = list(papers), int(query.get("cursor", "*").strip("*=") or 0)
        page = papers[start : start + size]
        meta = {
            "count": len(papers),
            "next_cursor": f"{start + size}==" if page and "cursor" in query else None,
        }
        return {"meta": meta, "results": [self._work(paper, select) for paper in page]}

    def _work(self, paper: Paper, select: list[str]) -> dict[str, Any]:
        index = defaultdict(list)
        for position, word in enumerate(paper.abstract.split()):
            index[word].append(position)
        pmid = paper.other_ids.get("PubMed")
        cited = (
            () if paper.withheld else (self.papers[name] for name in paper.references if name in self.papers)
        )
        work = {
            "id": f"https://openalex.org/{paper.work_id}",
            "ids": {"pmid": f"https://pubmed.ncbi.nlm.nih.gov/{pmid}"} if pmid else {},
            "doi": f"https://doi.org/{paper.doi.lower()}" if paper.doi else None,
            "title": paper.title or None,
            "publication_year": paper.year,
            "authorships": [{"author": {"id": None, "display_name": name}} for name in paper.authors],
            "cited_by_count": paper.citations,
            "primary_location": {"source": {"display_name": paper.venue} if paper.venue else None},
            "is_retracted": paper.retracted,
            "abstract_inverted_index": index or None,
            "referenced_works": [f"https://openalex.org/{each.work_id}" for each in cited],
        }
        return {name: work.get(name) for name in select}

    def _search(self, query: str) -> list[Paper]:
        words = set(_words(query))
        papers = [
            each for each in self.papers.values() if words <= set(_words(f"{each.title} {each.abstract}"))
        ]
        return sorted(papers, key=lambda paper: -paper.citations)

    # Semantic Scholar

    def _semantic_scholar(self, request: Request) -> Reply:
        path, query = request.path.removeprefix("/graph/v1/paper/"), request.query
        asked = query.get("fields", "title")
        nested = [
            name.removeprefix("references.") for name in asked.split(",") if name.startswith("references.")
        ]
        chosen = _chosen(asked.replace("references.", "") if path == "batch" else asked, _PAPER_FIELDS)
        if path == "batch":
            return self._batch(
                request.body["ids"], [name for name in chosen if name in asked.split(",")], nested
            )
        if path == "search/match":
            # The nearest title, however far it is.
            found = self._by_key.get(f"title:{' '.join(_words(query['query']))}") or self._search(
                query["query"]
            )
            if not found:
                return Reply(404, {"error": "Title match not found"})
            return Reply(200, {"data": [self._paper(found[0].name, chosen) | {"matchScore": 150.0}]})
        if path in ("search", "search/bulk"):
            return Reply(200, self._results(query, chosen, is_bulk=path != "search"))
        found = self._by_key.get(path.removesuffix("/references"), [])
        if not found:
            return Reply(404, {"error": f"Paper with id {path} not found"})
        offset, limit = int(query.get("offset", 0)), int(query.get("limit", 100))
        if limit > 1000:
            raise _BadRequestError("limit must be at most 1000")
        if found[0].withheld:
            return Reply(200, {"offset": offset, "data": None})
        names = found[0].references
        data = [{"citedPaper": self._paper(name, chosen)} for name in names[offset : offset + limit]]
        return Reply(
            200,
            {"offset": offset, "data": data}
            | ({"next": offset + limit} if offset + limit < len(names) else {}),
        )

    def _batch(self, ids: list[str], chosen: list[str], nested: list[str]) -> Reply:
        if len(ids) > 500:
            raise _BadRequestError("At most 500 ids")
        room = self.references_in_a_batch
        answers: list[dict[str, Any] | None] = []
        for found in (self._by_key.get(key.lower()) for key in ids):
            answer = self._paper(found[0].name, chosen) if found else None
            if found and answer and nested:
                names = found[0].references[: min(room, 1000)]
                room -= len(names)
                answer["references"] = (
                    None if found[0].withheld else [self._paper(name, nested) for name in names]
                )
            answers.append(answer)
        if not any(answers):
            raise _BadRequestError("No valid paper ids given")
        if len(json.dumps(answers)) > self.bytes_in_a_batch:
            raise _BadRequestError("Response would exceed maximum size")
        return Reply(200, answers)

    def _results(self, query: dict[str, str], chosen: list[str], *, is_bulk: bool) -> dict[str, Any]:
        since = int(query.get("year", "0-").removesuffix("-"))
        papers = (
            []
            if "-" in query["query"]
            else [each for each in self._search(query["query"]) if (each.year or 0) >= since]
        )
        start = int(query.get("token" if is_bulk else "offset", 0))
        end = start + (1000 if is_bulk else int(query.get("limit", 100)))
        if not is_bulk and (end >= 1000 or end - start > 100):
            raise _BadRequestError("Relevance search offset + limit must be < 1000")
        answer: dict[str, Any] = {"total": len(papers)}
        if papers:
            answer["data"] = [self._paper(paper.name, chosen) for paper in papers[start:end]]
        if end < len(papers):
            answer |= {"token": str(end)} if is_bulk else {"next": end}
        return answer

    def _paper(self, name: str, chosen: list[str]) -> dict[str, Any]:
        if name not in self.papers:
            return {"paperId": None} | dict.fromkeys(chosen) | {"title": name}
        paper = self.papers[name]
        record = {
            "title": paper.title,
            "year": paper.year,
            "authors": [{"authorId": None, "name": author} for author in paper.authors],
            "externalIds": paper.other_ids | ({"DOI": paper.doi} if paper.doi else {}),
            "abstract": None if paper.withheld else paper.abstract or None,
            "venue": paper.venue,
            "url": f"https://www.semanticscholar.org/paper/{paper.hash}",
            "citationCount": paper.citations,
            "referenceCount": len(paper.references),
        }
        return {"paperId": paper.hash} | {each: record[each] for each in chosen}


def _chosen(asked: str, known: str) -> list[str]:
    if unknown := set(asked.split(",")) - set(known.split()):
        raise _BadRequestError(f"Unrecognized or unsupported fields: {sorted(unknown)}")
    return asked.split(",")


@contextlib.contextmanager
def serving(services: Services) -> Iterator[Services]:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            url = urlsplit(self.path)
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            request = Request(unquote(url.path), dict(parse_qsl(url.query)), body, dict(self.headers))
            reply = services.answer(request, len(self.path))
            if reply.cut_at == -1:
                return
            is_page = isinstance(reply.body, str) and reply.body.startswith("<")
            data = (reply.body if isinstance(reply.body, str) else json.dumps(reply.body)).encode()
            headers = {
                "Content-Type": "text/html" if is_page else "application/json",
                "Content-Length": str(len(data)),
            }
            with contextlib.suppress(ConnectionError):  # The client may have been killed.
                self.send_response(reply.status)
                for name, value in (headers | (reply.headers or {})).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(data[: reply.cut_at])

        def do_POST(self) -> None:
            self.do_GET()

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        services.address = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield services
        finally:
            server.shutdown()
