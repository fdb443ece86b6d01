"""A concept and its neighbours. Each function takes the concept's id, or any of its names."""

from dataclasses import dataclass

from conceptatlas.ask import facts
from conceptatlas.ask.browse.paging import Page, Window
from conceptatlas.ask.browse.papers import PaperLine, not_published, paper_lines
from conceptatlas.ask.browse.records import Counted, Dependency, Relatives, Weighted, YearCount, records
from conceptatlas.ask.browse.summary import contents
from conceptatlas.store.snapshot import Snapshot

RELATIVES_EACH = 8


@dataclass(frozen=True)
class Concept:
    """`documents` and `years` count the maps that hold it; `uses` the papers whose text uses the term."""

    id: str
    name: str
    aliases: list[str]
    documents: int
    uses: int
    first_year: int | None
    level: float | None
    years: list[YearCount]
    topics: list[Weighted]
    relatives: Relatives
    kind: str
    definition: str | None
    defined_in: str | None
    used_for: list[Counted]
    done_with: list[Counted]
    evaluated_by: list[Counted]


def concept_list(snapshot: Snapshot, window: Window) -> Page[Counted]:
    listed = window.rows(snapshot, "concept_list", snapshot.load(contents).nodes["Concept"])
    return Page(records(Counted, listed.items), listed.next_offset)


def subjects(snapshot: Snapshot, window: Window) -> Page[Counted]:
    listed = window.rows(snapshot, "subjects")
    return Page(records(Counted, listed.items), listed.next_offset)


def concept(snapshot: Snapshot, name: str) -> Concept:
    identifier = snapshot.names.concept_id(name)
    found = snapshot.rows("concepts", ids=[identifier])
    if not found:
        raise not_published(identifier)
    node = dict(found[0])
    node["aliases"] = node["aliases"] or []

    def linked(query: str) -> list[Counted]:
        return records(Counted, snapshot.rows(f"concept_{query}", id=identifier, limit=RELATIVES_EACH))

    return Concept(
        **node,
        used_for=linked("uses"),
        done_with=linked("means"),
        evaluated_by=linked("evaluators"),
        years=records(YearCount, snapshot.rows("concept_years", id=identifier)),
        topics=records(Weighted, snapshot.rows("concept_topics", id=identifier)),
        relatives=relatives(snapshot, "concept", identifier),
    )


def relatives(snapshot: Snapshot, kind: str, identifier: str) -> Relatives:
    """`kind` is "concept" or "topic"."""

    def related(relation: str) -> list[Weighted]:
        return records(Weighted, snapshot.rows(f"{kind}_{relation}", id=identifier, limit=RELATIVES_EACH))

    return Relatives(related("broader"), related("narrower"), related("similar"), related("correlated"))


def prerequisites(snapshot: Snapshot, name: str, window: Window) -> Page[Dependency]:
    rows = facts.dependencies(snapshot, "prerequisites", snapshot.names.concept_id(name))
    return window.cut(records(Dependency, rows))


def dependants(snapshot: Snapshot, name: str, window: Window) -> Page[Dependency]:
    """Thousands may build on a basic concept, so those that the most papers are about come first."""
    rows = facts.dependencies(snapshot, "dependants", snapshot.names.concept_id(name))
    rows.sort(key=lambda row: -row["weight"] * (row["documents"] or 1))
    return window.cut(records(Dependency, rows))


def concept_papers(snapshot: Snapshot, name: str, window: Window) -> Page[PaperLine]:
    return paper_lines(snapshot, "concept_documents", window, id=snapshot.names.concept_id(name))
