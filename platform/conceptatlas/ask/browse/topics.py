"""The topics: as a list, one by one, and as a map of the field."""

from dataclasses import dataclass, replace

from conceptatlas.ask import facts
from conceptatlas.ask.browse import contents
from conceptatlas.ask.browse.concepts import relatives
from conceptatlas.ask.browse.paging import Page, Window
from conceptatlas.ask.browse.papers import PaperLine, paper_lines
from conceptatlas.ask.browse.records import Counted, Dependency, Relatives, Weighted, YearCount, records
from conceptatlas.ask.results import Topic
from conceptatlas.errors import NotFoundError
from conceptatlas.store.snapshot import Snapshot

CONCEPTS_SHOWN = 20
LEADERS_SHOWN = 10


@dataclass(frozen=True)
class TopicProfile:
    id: str
    name: str
    coherence: float
    level: float
    documents: int
    concepts: list[Weighted]
    prerequisites: list[Dependency]
    dependants: list[Dependency]
    relatives: Relatives
    years: list[YearCount]
    authors: list[Counted]
    venues: list[Counted]


@dataclass(frozen=True)
class PlacedTopic:
    """A circle on the map. Topics of one `region` are closely tied; regions count from 0, largest first."""

    id: str
    name: str
    phrases: list[str]
    documents: int
    level: float
    mean_year: float | None
    region: int
    x: float
    y: float
    radius: float
    prerequisites: list[str]


@dataclass(frozen=True)
class FieldMap:
    topics: list[PlacedTopic]


def topics_by_id(snapshot: Snapshot) -> dict[str, Topic]:
    """Largest first. Use it through `snapshot.load`."""
    return {topic.id: topic for topic in contents.topics(snapshot)}


def topic_list(snapshot: Snapshot, window: Window) -> Page[Topic]:
    return window.cut(_named_now(snapshot, list(snapshot.load(topics_by_id).values())))


def _named_now(snapshot: Snapshot, topics: list[Topic]) -> list[Topic]:
    """Counting their papers is slow, and is done once. A name may change in Neo4j at any time."""
    names = facts.names_of(snapshot, "topic", [topic.id for topic in topics])
    return [replace(topic, name=name) for topic, name in zip(topics, names, strict=True)]


def find_topic(snapshot: Snapshot, identifier: str) -> Topic:
    found = snapshot.load(topics_by_id).get(identifier)
    if found is None:
        raise NotFoundError(f"The atlas has no topic {identifier!r}. `conceptatlas topics` lists them.")
    return _named_now(snapshot, [found])[0]


def topic_concepts(snapshot: Snapshot, identifier: str) -> list[Weighted]:
    return records(Weighted, snapshot.rows("topic_concepts", id=identifier, limit=CONCEPTS_SHOWN))


def topic_profile(snapshot: Snapshot, identifier: str) -> TopicProfile:
    topic = find_topic(snapshot, identifier)
    return TopicProfile(
        topic.id,
        topic.name,
        topic.coherence,
        topic.level,
        topic.documents,
        concepts=topic_concepts(snapshot, identifier),
        prerequisites=records(Dependency, facts.dependencies(snapshot, "topic_prerequisites", identifier)),
        dependants=records(Dependency, facts.dependencies(snapshot, "topic_dependants", identifier)),
        relatives=relatives(snapshot, "topic", identifier),
        years=records(YearCount, snapshot.rows("topic_years", id=identifier)),
        authors=records(Counted, snapshot.rows("topic_authors", id=identifier, limit=LEADERS_SHOWN)),
        venues=records(Counted, snapshot.rows("topic_venues", id=identifier, limit=LEADERS_SHOWN)),
    )


def topic_papers(snapshot: Snapshot, identifier: str, window: Window) -> Page[PaperLine]:
    return paper_lines(snapshot, "topic_typical_documents", window, id=find_topic(snapshot, identifier).id)


def field_map(snapshot: Snapshot) -> FieldMap:
    """Use it through `snapshot.load`."""
    from conceptatlas.ask.browse.topic_layout import lay_out

    topics = list(snapshot.load(topics_by_id).values())
    number = {topic.id: place for place, topic in enumerate(topics)}
    ties = [
        (number[row["source"]], number[row["target"]], row["weight"])
        for row in snapshot.rows("topic_affinities")
        if row["source"] in number and row["target"] in number
    ]
    needs: dict[str, list[str]] = {}
    for row in snapshot.rows("topic_dependencies"):
        needs.setdefault(row["topic"], []).append(row["prerequisite"])
    years = {
        row["id"]: round(row["years"] / row["documents"], 1) for row in snapshot.rows("topic_mean_years")
    }
    circles = lay_out([topic.documents for topic in topics], ties)
    placed = [
        PlacedTopic(
            topic.id,
            topic.name,
            list(topic.phrases[:8]),
            topic.documents,
            topic.level,
            years.get(topic.id),
            **circle._asdict(),
            prerequisites=needs.get(topic.id, []),
        )
        for topic, circle in zip(topics, circles, strict=True)
    ]
    return FieldMap(placed)
