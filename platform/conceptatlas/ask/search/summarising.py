"""What a search made of its query, and what its best hits have in common."""

from conceptatlas.ask import facts
from conceptatlas.ask.search.filters import Filters
from conceptatlas.ask.search.finding import Found, find
from conceptatlas.ask.search.kinds import commonest, counts_by_kind
from conceptatlas.ask.search.named_papers import is_address
from conceptatlas.ask.search.people import paper_counts
from conceptatlas.ask.search.results import Count, SearchSummary
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_ml.retrieval.postings import best

COUNTED_HITS = 200
NAMESAKES_SHOWN = 5


def summarise(snapshot: Snapshot, query: str, filters: Filters) -> SearchSummary:
    found = find(snapshot, query, filters)
    hits = best(found.ranking.scores, COUNTED_HITS if found.understood.text else len(found.ranking.scores))
    people = tuple(each for authors in found.understood.people for each in _people(snapshot, authors))
    answers = commonest(snapshot, *found.typed[1:])
    return SearchSummary(_notes(found), people, answers, len(hits), counts_by_kind(snapshot, hits))


def _people(snapshot: Snapshot, authors: tuple[int, ...]) -> list[Count]:
    papers = snapshot.load(paper_counts)
    rows = sorted(authors, key=lambda row: -papers[row])[:NAMESAKES_SHOWN]
    named = facts.named_rows(snapshot, "author", rows)
    return [Count(*each, int(papers[row])) for row, each in zip(rows, named, strict=True)]


def _notes(found: Found) -> tuple[str, ...]:
    understood = found.understood
    notes = [
        f"Read “{typed}” as “{meant}”. In quotation marks it stays as typed."
        for typed, meant in understood.corrections.items()
    ]
    if understood.people:
        year = f", of {understood.year}" if understood.year else ""
        notes.append(
            f"Only papers by the people named{year}. In quotation marks a name is sought in the texts."
        )
    if not found.ranking.scores.any():
        if understood.phrases:
            notes.append("Without the quotation marks, the words need not stand together.")
        if is_address(understood.text) and not len(found.query.papers.rows):
            notes.append("No paper in this atlas has that DOI or address.")
    return tuple(notes)
