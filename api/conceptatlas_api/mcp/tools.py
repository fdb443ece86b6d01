"""The tools. Each takes the arguments of the `Atlas` method of its name, and its docstring is for the assistant."""

import json
from dataclasses import replace
from itertools import accumulate
from typing import Annotated, Any, Literal

from pydantic import Field

from conceptatlas.ask import prerequisites as needs
from conceptatlas.ask.browse import console, contents, papers, works
from conceptatlas.ask.maps import stored
from conceptatlas.ask.overview.overview import overview as overview_of
from conceptatlas.ask.overview.trends import trends as trends_of
from conceptatlas.ask.reading_lists import paths, planning
from conceptatlas.ask.search import searching
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_api.mcp import results

CYPHER_SECONDS = 10.0
MOST_ROW_CHARACTERS = 40_000
_EXAMPLES_SHOWN = 4

Limit = Annotated[int, Field(ge=1, le=100)]
Until = Annotated[int | None, Field(description="Leave out whatever is later than this year.")]
Since = Annotated[int | None, Field(description="Leave out whatever is earlier than this year.")]


def search(
    snapshot: Snapshot,
    query: str,
    limit: Limit = 10,
    until: Until = None,
    since: Since = None,
    venue: str | None = None,
    author: str | None = None,
    topic: str | None = None,
    task: str | None = None,
    method: str | None = None,
    data: str | None = None,
    metric: str | None = None,
) -> results.Hits:
    """Find papers by keywords, a question, a title, an author or a DOI. Best first, each with what matched."""
    kinds = {"task": task, "method": method, "data": data, "metric": metric}
    hits = searching.search(
        snapshot, query, limit, until, since=since, venue=venue, author=author, topic=topic, **kinds
    )
    return results.Hits.model_validate({"hits": hits})


def similar(
    snapshot: Snapshot,
    document_id: str,
    limit: Limit = 10,
    until: Until = None,
    since: Since = None,
    venue: str | None = None,
    author: str | None = None,
    topic: str | None = None,
    task: str | None = None,
    method: str | None = None,
    data: str | None = None,
    metric: str | None = None,
) -> results.Hits:
    """More papers like this one."""
    kinds = {"task": task, "method": method, "data": data, "metric": metric}
    hits = searching.similar(
        snapshot, document_id, limit, until, since=since, venue=venue, author=author, topic=topic, **kinds
    )
    return results.Hits.model_validate({"hits": hits})


def document(snapshot: Snapshot, document_id: str) -> results.Paper:
    """A paper's abstract, authors, venue, link and topics, and the concepts that it introduced."""
    return results.Paper.model_validate(papers.paper(snapshot, document_id))


def reading_list(
    snapshot: Snapshot,
    query: Annotated[str, Field(description="A concept, keywords, a sentence or a paper's id.")],
    size: Limit = 20,
    known: Annotated[tuple[str, ...], Field(description="Concepts that the reader knows.")] = (),
    until: Until = None,
    read: Annotated[tuple[str, ...], Field(description="Ids of papers that the reader has read.")] = (),
    level: Literal["beginner", "intermediate", "advanced"] | None = None,
    depth: Annotated[int | None, Field(description="Layers of prerequisites; 0 for none.")] = None,
) -> results.ReadingList:
    """What to read on a subject, in order, prerequisites first, each with its reason.

    `missing` are works that belong on the list and that the atlas does not hold.
    """
    planned = planning.reading_list(
        snapshot, query, size=size, known=known, read=read, until=until, level=level, depth=depth
    )
    return results.ReadingList.model_validate(planned)


def learning_path(snapshot: Snapshot, start: str, goal: str) -> results.ReadingList:
    """The shortest way to learn the concept `goal` for someone who knows the concept `start`."""
    return results.ReadingList.model_validate(paths.learning_path(snapshot, start, goal))


def prerequisites(snapshot: Snapshot, concept: str) -> results.Prerequisites:
    """What must be learned before a concept, strongest first, with the evidence."""
    return results.Prerequisites.model_validate({"prerequisites": needs.prerequisites(snapshot, concept)})


def concept_map(snapshot: Snapshot, document_id: str) -> results.ConceptMap:
    """A paper's main concepts, and how its text links them."""
    return results.ConceptMap.model_validate(stored.concept_map(snapshot, document_id))


def overview(
    snapshot: Snapshot, size: Annotated[int, Field(ge=1, le=20)] = 5, table: bool = False
) -> results.Overview:
    """Start here: the themes with `size` key papers each, what to read first, and what is rising, missing and new.

    `table` adds the tasks, methods and data of up to 200 papers.
    """
    return results.Overview.model_validate(overview_of(snapshot, size, table))


def trends(
    snapshot: Snapshot, concepts: tuple[str, ...] = (), until: Until = None, limit: Limit = 15
) -> results.Trends:
    """The concepts that rise and fall, and what took a method's place for a task.

    For each of `concepts`, its share of the papers by year, and its neighbours over time.
    """
    return results.Trends.model_validate(trends_of(snapshot, concepts, until, limit))


def topics(snapshot: Snapshot) -> results.Topics:
    """Every topic of the atlas, largest first. `search` can be narrowed to one."""
    return results.Topics.model_validate({"topics": contents.topics(snapshot)})


def missing(snapshot: Snapshot, limit: Limit = 20) -> results.Works:
    """What the papers cite and the atlas does not hold, the most cited first."""
    return results.Works.model_validate({"works": works.missing(snapshot, limit)})


def schema(snapshot: Snapshot) -> results.Schema:
    """The graph's labels, edge types and properties, with example queries. Read it before writing Cypher."""
    graph = console.graph_schema()

    def properties(kind: Any) -> str:
        return " {" + ", ".join(each.name for each in kind.properties) + "}" if kind.properties else ""

    nodes = [f"(:{node.label}{properties(node)}) {node.meaning}" for node in graph.nodes]
    edges = [
        " or ".join(f"(:{start})-[:{edge.name}{properties(edge)}]->(:{end})" for start, end in edge.ends)
        + f" {edge.meaning}"
        for edge in graph.edges
    ]
    examples = [f"// {each.title}\n{each.query}" for each in graph.examples[:_EXAMPLES_SHOWN]]
    return results.Schema(patterns=nodes + edges, examples=examples)


def cypher(snapshot: Snapshot, query: str, parameters: dict[str, Any] | None = None) -> results.Rows:
    """Run one Cypher statement that only reads the graph. `schema` says what the graph holds.

    A long result is cut and marked `truncated`, so return properties and not whole nodes, and aggregate.
    """
    result = console.guarded_cypher(snapshot, query, parameters or {}, CYPHER_SECONDS)
    sizes = accumulate(len(json.dumps(row, ensure_ascii=False)) for row in result.rows[: results.MOST_ROWS])
    fitting = sum(size <= MOST_ROW_CHARACTERS for size in sizes)
    is_cut = result.truncated or fitting < len(result.rows)
    return results.Rows.model_validate(replace(result, rows=result.rows[:fitting], truncated=is_cut))


TOOLS = (
    *(search, similar, document, concept_map),
    *(reading_list, learning_path, prerequisites),
    *(overview, trends, topics, missing, schema, cypher),
)
