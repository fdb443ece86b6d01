"""`enrich` and the services' clients, against a server on loopback. No live service is called.

    python -m benchmarks.quality.online DATA_FOLDER [--only responses|anthology]

DATA_FOLDER holds `services/`, `acl/` and `acl-extra/`. It ends with status 1 if a check fails.
"""

import argparse
import csv
import gzip
import json
import os
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from benchmarks.robustness.mock_services import Paper, Reply, Services, serving
from conceptatlas.errors import ServiceError
from conceptatlas.read.identity.citations import resolve_references
from conceptatlas.read.services.choosing import connected
from conceptatlas.read.services.enriching import enrich
from conceptatlas.read.services.journal import open_journal
from conceptatlas.read.services.openalex import OpenAlex
from conceptatlas.read.services.semantic_scholar import SemanticScholar
from conceptatlas.read.services.service import Found, Service
from conceptatlas.read.sources import read_sources
from conceptatlas.store.documents import Document, documents_to_table


def lines_of(path: Path) -> Iterator[Any]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from map(json.loads, file)


def point_at(services: Services) -> None:
    os.environ.update(services.environment())
    for kind in (OpenAlex, SemanticScholar):
        os.environ.pop(kind.terms.key_variable, None)
        kind.terms = replace(kind.terms, seconds_between_requests=0)


def replayed(service: Service, services: Services, recorded: dict[str, Any]) -> tuple[str, int, int]:
    """Has the client ask so that it gets this response. Gives its kind, and the papers in it and read from it."""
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
            return "refusals", 1, int(json.loads(recorded["body"])["error"] in str(error))
        return "refusals", 1, 0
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
        return "pages of references", sum(map(bool, titles)), len(listed)
    else:
        # Nor for single papers, recommendations or snippets. Their papers are read as a batch's.
        records = body if isinstance(body, list) else (body or {}).get("recommendedPapers", [body])
        answer_with(records)
        found = list(next(service.look_up([str(place) for place in range(len(records))])).values())
    stated = [record for record in records if record and record.get("title")]
    read = [each.document for each in found if each and each.document.title]
    return "records", len(stated), sum(map(is_read_whole, stated, read))


def is_read_whole(record: dict[str, Any], document: Document) -> bool:
    doi = record.get("doi") or (record.get("externalIds") or {}).get("DOI") or ""
    return (
        (record.get("id") or record["paperId"]).endswith(document.id)
        and document.doi == doi.removeprefix("https://doi.org/")
        and document.year == record.get("publication_year", record.get("year"))
        and document.citation_count == record.get("cited_by_count", record.get("citationCount"))
        and len(document.authors) == len(record.get("authorships") or record.get("authors") or ())
        and len(document.references) == len(set(record.get("referenced_works", ())))
        and bool(document.abstract) == bool(record.get("abstract_inverted_index") or record.get("abstract"))
    )


def check_responses(data: Path) -> bool:
    is_right = True
    with serving(Services([])) as services:
        point_at(services)
        for name in ("openalex", "semanticscholar"):
            responses = list(lines_of(data / "services" / f"{name}.jsonl.gz"))
            right = 0
            counts: Counter[str] = Counter()
            for recorded in responses:
                with connected(name) as service:
                    kind, stated, read = replayed(service, services, recorded)
                right += stated == read
                counts[kind] += read
                if stated != read:
                    print(f"  WRONG: {read} of {stated} {kind} in {recorded['url'][:150]}")
            print(f"{name}: {right} of {len(responses)} responses read right; in them {dict(counts)}")
            is_right &= right == len(responses)
    return is_right


def check_anthology(data: Path) -> bool:
    anthology = read_sources([data / "acl"]).documents
    extra = data / "acl-extra"
    abstracts = {record["id"]: record["abstract"] for record in lines_of(extra / "abstracts.jsonl.gz")}
    with gzip.open(extra / "citations.csv.gz", "rt", encoding="utf-8") as file:
        links = {(row["citing"], row["cited"]) for row in csv.DictReader(file)}
    cited: dict[str, list[str]] = defaultdict(list)
    for source, target in sorted(links):
        cited[source].append(target)
    counts = Counter(target for _, target in links)
    known = [
        Paper(
            each.id,
            each.title,
            each.year,
            each.authors,
            each.abstract or abstracts.get(each.id, ""),
            doi=each.doi,
            other_ids={"ACL": each.id},
        )
        for each in anthology
    ]
    outside = [
        Paper(
            each["id"],
            each["title"],
            each.get("year"),
            tuple(each.get("authors", ())),
            each.get("abstract", ""),
        )
        for each in lines_of(extra / "outside.jsonl.gz")
    ]
    for paper in (*known, *outside):
        paper.references, paper.citations = tuple(cited.get(paper.name, ())), counts[paper.name]

    documents = {each.id: each for each in anthology}
    with serving(Services([*known, *outside])) as services, tempfile.TemporaryDirectory() as folder:
        point_at(services)
        start = time.thread_time()
        result = enrich(
            Path(folder),
            anthology,
            lambda changed: documents.update((each.id, each) for each in changed),
            add_missing=len(outside),
        )
        print(f"{result}\n{time.thread_time() - start:.0f} CPU seconds in the client")
        kept = sum(path.stat().st_size for path in Path(folder).iterdir())
    print(f"{kept / 1e6:.0f} MB stay in the atlas, so that a later run asks only about new papers")

    names = {paper.hash: paper.name for paper in outside}
    table = resolve_references(documents_to_table(documents.values()))
    pairs = zip(table["source"].to_pylist(), table["target"].to_pylist(), strict=True)
    got = {(names.get(source, source), names.get(target, target)) for source, target in pairs}
    links = {(source, target) for source, target in links if source != target}
    held = {each.id for each in anthology}
    added = {names[each] for each in documents.keys() - held}
    within = {link for link in links if held.issuperset(link)}
    outward = {link for link in links - within if link[0] in held and link[1] in added}
    # The files have some of the Anthology's papers, and some works twice, among the works outside it.
    merged = {link for link in links - within - outward if link[0] in held}
    unexplained = {link for link in got - links if link[0] not in {source for source, _ in merged}}
    filled = sum(bool(documents[each].abstract) for each in abstracts)
    print(f"within the Anthology: {len(within & got):,} of {len(within):,} citations")
    print(f"outside works added: {len(added):,} of {len(outside):,}")
    print(f"citations of those: {len(outward & got):,} of {len(outward):,}")
    print(
        f"to the other works: {len(merged):,}, of which {len(got - links):,} lead to a paper taken for the work"
    )
    print(f"citations that the files do not explain: {len(unexplained):,}")
    print(f"abstracts: {filled:,} of {len(abstracts):,}")
    return within <= got and outward <= got and not unexplained and filled == len(abstracts)


def main() -> None:
    checks = {"responses": check_responses, "anthology": check_anthology}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=checks)
    arguments = parser.parse_args()
    results = [check(arguments.data) for name, check in checks.items() if arguments.only in (None, name)]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
