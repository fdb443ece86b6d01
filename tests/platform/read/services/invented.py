"""Invented papers as a service knows them, and as a user has them."""

import itertools
from collections import Counter

from benchmarks.robustness.mock_services import Paper
from conceptatlas.read.identity.citations import citation_tables
from conceptatlas.read.services.enriching import enrich
from conceptatlas.store.documents import Document, documents_to_table


def paper(name, **values):
    usual = {
        "title": f"Nest cavities of woodpeckers in the forest of {name}",
        "year": 2010,
        "authors": ("Ann Lee", "Bo Berg"),
        "abstract": f"We counted the holes in {name}.",
        "doi": f"10.1000/{name}",
        "citations": 7,
    }
    return Paper(name, **usual | values)


def owned(known, **values):
    usual = {"title": known.title, "year": known.year, "authors": known.authors, "doi": known.doi}
    return Document(**{"id": known.name} | usual | values)


class Library:
    """Documents that `enrich` changes as it would an atlas's, with nothing built from them."""

    def __init__(self, folder, documents):
        self.folder, self.documents = folder, {document.id: document for document in documents}

    def __getitem__(self, identifier):
        return self.documents[identifier]

    def cited_by(self, identifier):
        """As the graph would have them: the ids of documents, and the titles of works."""
        tables = citation_tables(documents_to_table(self.documents.values()))
        names = {"citations": list(self.documents), "work_citations": tables["works"]["title"].to_pylist()}
        row = list(self.documents).index(identifier)
        return {
            names[table][pair["target"]]
            for table in names
            for pair in tables[table].to_pylist()
            if pair["source"] == row
        }

    def store(self, changed):
        self.documents |= {document.id: document for document in changed}

    def enrich(self, service=None, **choices):
        return enrich(self.folder, list(self.documents.values()), self.store, service, **choices)


def failing(reply, numbers):
    """A fault that answers the requests with these numbers, counted from 0."""
    count = itertools.count()
    return lambda request: reply if next(count) in numbers else None


def asked_twice(services):
    """Whatever was answered more than once, however it was batched."""
    questions = Counter()
    for request in services.answered:
        query = dict(request.query)
        kind, _, values = query.pop("filter", "").partition(":")
        for item in request.body["ids"] if request.body else values.split("|"):
            questions[request.path, kind, item, *sorted(query.items())] += 1
    return [question for question, count in questions.items() if count > 1]


def bytes_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
