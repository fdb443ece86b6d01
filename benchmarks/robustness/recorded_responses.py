"""Replays recorded responses of the services through their clients, from a server on loopback.

    python -m benchmarks.robustness.recorded_responses DATA

No live service is called. It ends with status 1 if a response is misread.
"""

import argparse
import json
import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.files import json_lines
from benchmarks.record import record
from benchmarks.robustness.mock_services import Reply, Services, serving
from conceptatlas.errors import ServiceError
from conceptatlas.read.services.choosing import connected
from conceptatlas.read.services.journal import open_journal
from conceptatlas.read.services.openalex import OpenAlex
from conceptatlas.read.services.semantic_scholar import SemanticScholar
from conceptatlas.read.services.service import Found, Service
from conceptatlas.store.documents import Document


def point_at(services: Services) -> None:
    os.environ.update(services.environment())
    for kind in (OpenAlex, SemanticScholar):
        os.environ.pop(kind.terms.key_variable, None)
        kind.terms = replace(kind.terms, seconds_between_requests=0)


def replayed(service: Service, services: Services, recorded: dict[str, Any]) -> bool:
    """Has the client ask so that it gets this response. Tells whether all of it is read."""
    path, status = urlsplit(recorded["url"]).path, recorded["status"]
    body = json.loads(recorded["body"]) if status == 200 else None

    def answer_with(*replies: Any) -> None:
        waiting = list(replies)
        services.fault = lambda request: Reply(status, waiting.pop(0) if waiting else {"data": []})

    answer_with(recorded["body"])
    found: list[Found | None]
    if status == 400:
        try:
            service.search("query", None, 100, None)
        except ServiceError as error:
            return json.loads(recorded["body"])["error"] in str(error)
        return False
    if isinstance(service, OpenAlex) and path != "/works":
        records, found = [body], list(next(service.look_up(["/works/W1"])).values())
    elif status == 404 or path.endswith("/match"):
        records, found = (body or {}).get("data", []), [*service.by_title(Document("", "title"))]
    elif path.endswith(("/works", "/paper/search", "/bulk")):
        records = (body or {}).get("results") or (body or {}).get("data", [])
        found = [*service.search("query", None, 1000 if "bulk" in path else 100, None).found]
    elif path.endswith(("/references", "/citations")):
        # The product asks for no citations, whose pages differ from those of references in one word.
        answer_with(recorded["body"].replace("citingPaper", "citedPaper"))
        with open_journal(Path(":memory:"), "") as journal:
            [(_, listed)] = service.references({"": Found(Document("id"), unlisted=5000)}, journal)
        titles = [next(iter(entry.values())).get("title") for entry in (body or {})["data"]]
        return sum(map(bool, titles)) == len(listed)
    else:
        # Nor for single papers, recommendations or snippets. Their papers are read as a batch's.
        records = body if isinstance(body, list) else (body or {}).get("recommendedPapers", [body])
        answer_with(records)
        found = list(next(service.look_up([str(place) for place in range(len(records))])).values())
    stated = [each for each in records if each and each.get("title")]
    read = [each.document for each in found if each and each.document.title]
    return len(stated) == sum(map(is_read_whole, stated, read))


def is_read_whole(paper: dict[str, Any], document: Document) -> bool:
    doi = paper.get("doi") or (paper.get("externalIds") or {}).get("DOI") or ""
    return (
        (paper.get("id") or paper["paperId"]).endswith(document.id)
        and document.doi == doi.removeprefix("https://doi.org/")
        and document.year == paper.get("publication_year", paper.get("year"))
        and document.citation_count == paper.get("cited_by_count", paper.get("citationCount"))
        and len(document.authors) == len(paper.get("authorships") or paper.get("authors") or ())
        and len(document.references) == len(set(paper.get("referenced_works", ())))
        and bool(document.abstract) == bool(paper.get("abstract_inverted_index") or paper.get("abstract"))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    data, rows = parser.parse_args().data, []
    with serving(Services([])) as services:
        point_at(services)
        for name in ("openalex", "semanticscholar"):
            responses, wrong = json_lines(data / "services" / f"{name}.jsonl.gz"), 0
            for recorded in responses:
                with connected(name) as service:
                    if not replayed(service, services, recorded):
                        wrong += 1
                        print(f"Misread: {recorded['url'][:150]}")
            rows.append((f"`{name}`", len(responses), wrong))
    record(
        "recorded_responses",
        title="Services",
        method="Recorded responses, replayed through the clients. No live service was called.",
        columns={"Service": "", "Responses": "d", "Misread": "d"},
        rows=rows,
        seen_in_tuning="yes",
    )
    sys.exit(any(wrong for _, _, wrong in rows))


if __name__ == "__main__":
    main()
