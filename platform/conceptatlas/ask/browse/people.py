"""An author or a venue, by what its papers are about."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from conceptatlas.ask import facts
from conceptatlas.ask.browse.paging import Page, Window
from conceptatlas.ask.browse.papers import PaperLine, paper_lines
from conceptatlas.ask.browse.records import Counted, YearCount, records
from conceptatlas.ask.browse.venue_names import full_names
from conceptatlas.errors import NotFoundError
from conceptatlas.store.snapshot import Snapshot

Kind = Literal["author", "venue"]
LEADERS_SHOWN = 10


@dataclass(frozen=True)
class _Profile:
    id: str
    name: str
    documents: int
    first_year: int | None
    last_year: int | None
    years: list[YearCount]
    topics: list[Counted]
    concepts: list[Counted]


@dataclass(frozen=True)
class Author(_Profile):
    coauthors: list[Counted]
    venues: list[Counted]


@dataclass(frozen=True)
class Venue(_Profile):
    authors: list[Counted]
    full_name: str | None


@dataclass(frozen=True)
class VenueLine(Counted):
    """`full_name` is the commonest title of its volumes, if that says more than `name`."""

    full_name: str | None


def author_list(snapshot: Snapshot, window: Window) -> Page[Counted]:
    listed = window.rows(snapshot, "author_list")
    return Page(records(Counted, listed.items), listed.next_offset)


def venue_list(snapshot: Snapshot, window: Window) -> Page[VenueLine]:
    names = snapshot.load(full_names)
    return window.cut(
        [VenueLine(**row, full_name=names.get(row["name"])) for row in snapshot.rows("venue_list")]
    )


def author(snapshot: Snapshot, identifier: str) -> Author:
    return Author(**_profile(snapshot, "author", identifier, "topics", "concepts", "coauthors", "venues"))


def venue(snapshot: Snapshot, identifier: str) -> Venue:
    # Venues are few, and a large one takes a pass over thousands of papers.
    seen = snapshot.load(_venues_seen)
    if identifier not in seen:
        profile = _profile(snapshot, "venue", identifier, "topics", "concepts", "authors")
        seen[identifier] = Venue(**profile, full_name=snapshot.load(full_names).get(profile["name"]))
    return replace(seen[identifier], name=facts.names_of(snapshot, "venue", [identifier])[0])


def _venues_seen(snapshot: Snapshot) -> dict[str, Venue]:
    return {}


def papers_of(snapshot: Snapshot, kind: Kind, identifier: str, window: Window) -> Page[PaperLine]:
    _node(snapshot, kind, identifier)
    return paper_lines(snapshot, f"{kind}_documents", window, id=identifier)


def _node(snapshot: Snapshot, kind: Kind, identifier: str) -> dict[str, Any]:
    found = snapshot.rows(kind, id=identifier)
    if not found:
        raise NotFoundError(f"The atlas has no {kind} with the id {identifier!r}.")
    return found[0]


def _profile(snapshot: Snapshot, kind: Kind, identifier: str, *leaders: str) -> dict[str, Any]:
    profile = _node(snapshot, kind, identifier)
    profile["years"] = records(YearCount, snapshot.rows(f"{kind}_years", id=identifier))
    for name in leaders:
        profile[name] = records(Counted, snapshot.rows(f"{kind}_{name}", id=identifier, limit=LEADERS_SHOWN))
    return profile
