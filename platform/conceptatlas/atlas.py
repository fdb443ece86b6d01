"""The Python API. Each method imports its own part, so that a question loads nothing that it does not use."""

from __future__ import annotations

import functools
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, cast

from conceptatlas.read.options import ReadOptions, Sources
from conceptatlas.read.services.choosing import FETCHED_UNASKED
from conceptatlas.show.pictures.drawable import ConceptMap
from conceptatlas.store.progress import Progress, no_progress

if TYPE_CHECKING:
    from conceptatlas.analyse.changes import Changes
    from conceptatlas.analyse.local_neo4j import RunningNeo4j
    from conceptatlas.analyse.writer import Writer
    from conceptatlas.ask.browse.records import Work
    from conceptatlas.ask.overview.results import Overview, Trends
    from conceptatlas.ask.reading_lists.results import ReadingList
    from conceptatlas.ask.results import Prerequisite, Topic
    from conceptatlas.ask.search.evaluation import Evaluation
    from conceptatlas.ask.search.results import Hit, SearchSummary, WeightedConcept
    from conceptatlas.read.services.results import Enrichment
    from conceptatlas.show.exports.exporting import Export
    from conceptatlas.store.documents import Document
    from conceptatlas.store.snapshot import Snapshot

log = logging.getLogger("conceptatlas")

Texts = Iterable[str | tuple[str, str]]
Method = TypeVar("Method", bound=Callable[..., Any])


def _question(method: Method) -> Method:
    """It is asked again if a removal deletes the files that it was reading."""

    def lasting(value: Any) -> Any:
        return list(value) if isinstance(value, Iterator) else value

    @functools.wraps(method)
    def asking(atlas: Atlas, /, *given: Any, **named: Any) -> Any:
        given, named = tuple(map(lasting, given)), {name: lasting(value) for name, value in named.items()}
        return atlas._snapshots.persist(lambda: method(atlas, *given, **named))

    return cast(Method, asking)


class Atlas:
    """An atlas folder. It always answers from the newest finished build, and threads may share it."""

    def __init__(
        self,
        path: str | Path,
        *,
        graph: str | None = None,
        broker: str | None = None,
        progress: Progress | None = None,
    ) -> None:
        from conceptatlas.analyse.embedded_file import embedded_on_demand
        from conceptatlas.store.snapshot import Snapshots

        self._snapshots = Snapshots(path, graph, embedded_on_demand)
        self._graph, self._broker = graph, broker
        if self._snapshots.folder.is_outdated():
            self._writer(progress or _log_progress).upgrade()
        self._snapshots.current()

    @classmethod
    def open(
        cls,
        path: str | Path,
        *,
        graph: str | None = None,
        broker: str | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """`graph` is a Neo4j address to read from and publish to; `broker` a Redis address for Celery.

        An atlas of an earlier release is upgraded first, and `progress(stage, done, total)` hears of that.
        """
        return cls(path, graph=graph, broker=broker, progress=progress)

    @classmethod
    def build(
        cls,
        path: str | Path,
        sources: Sources = (),
        seed: int | None = None,
        *,
        graph: str | None = None,
        broker: str | None = None,
        workers: int | None = None,
        strict: bool = False,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        books: Sources = (),
        progress: Progress | None = None,
        **settings: Any,
    ) -> Self:
        """Take in the sources beside the documents already there, learn the models, and publish.

        `settings` are the flags of `conceptatlas build`, such as `topics=50` or `text_vectors=False`.
        `progress(stage, done, total)` is called as the work goes on.
        """
        from conceptatlas.analyse.writer import Writer
        from conceptatlas.store.folder import AtlasFolder

        writer = Writer(AtlasFolder(path), graph, broker, workers, progress or no_progress)
        writer.build(sources, settings | {"seed": seed}, ReadOptions(strict, columns, encoding, books))
        return cls(path, graph=graph, broker=broker)

    @staticmethod
    def inspect(
        sources: Sources = (),
        *,
        strict: bool = False,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        books: Sources = (),
    ) -> list[Document]:
        """The documents that a build would read. It needs no atlas."""
        from conceptatlas.read.intake import read_and_report

        return read_and_report(sources, ReadOptions(strict, columns, encoding, books)).documents

    @staticmethod
    def fetch(
        query: str,
        output: str | Path | None = None,
        *,
        limit: int = FETCHED_UNASKED,
        since: int | None = None,
        service: str = "openalex",
        overwrite: bool = False,
        progress: Progress | None = None,
    ) -> list[dict[str, Any]]:
        """A subject's papers from a service, which is sent the query. `output` gets them as a source for `build`."""
        from conceptatlas.read.services.fetching import fetch

        return fetch(query, output, limit, since, service, overwrite, progress)

    @property
    def path(self) -> Path:
        return self._snapshots.folder.path

    def close(self) -> None:
        self._snapshots.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Atlas.open({str(self.path)!r})"

    # Changing it

    def add(
        self,
        sources: Sources = (),
        *,
        strict: bool = False,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        books: Sources = (),
        replace: bool = False,
    ) -> Changes:
        """Take in more documents, or changed ones, with the models kept.

        Another paper under a stored id is added beside the stored one, or with `replace` in its place.
        """
        return self._writer().add(sources, ReadOptions(strict, columns, encoding, books, replace))

    def enrich(self, service: str | None = None, add_missing: int = 0, *, again: bool = False) -> Enrichment:
        """Fill the papers' gaps from "openalex" or "semanticscholar", which is sent their ids and titles."""
        return self._writer().enrich(service, add_missing, again)

    def remove(self, ids: str | Iterable[str]) -> Changes:
        return self._writer().remove([ids] if isinstance(ids, str) else list(ids))

    def edit(self, action: str, *arguments: str) -> int:
        """A lasting correction, in the words of `conceptatlas edit`: `edit("require", "BERT", "attention")`.

        It gives the edit's number, which `undo` takes.
        """
        return self._writer().add_edit(action, arguments)

    def undo(self, number: int) -> None:
        self._writer().undo(number)

    def publish(self) -> None:
        """Bring the Neo4j database that `graph` names up to date."""
        self._writer().publish()

    def start_neo4j(self, *, port: int | None = None, browser_port: int | None = None) -> RunningNeo4j:
        """A Neo4j on loopback that holds this atlas and follows its changes. It outlives this process."""
        from conceptatlas.analyse.local_neo4j import LocalNeo4j

        return LocalNeo4j(self._snapshots.folder).start(port, browser_port)

    def stop_neo4j(self) -> bool:
        """Whether it was running."""
        from conceptatlas.analyse.local_neo4j import LocalNeo4j

        return LocalNeo4j(self._snapshots.folder).stop()

    # Learning from it

    @_question
    def reading_list(
        self,
        query: str,
        size: int = 20,
        known: Iterable[str] = (),
        until: int | None = None,
        *,
        read: Iterable[str] = (),
        level: str | None = None,
        depth: int | None = None,
    ) -> ReadingList:
        """Papers in an order that can be followed. The query is a subject, a sentence or a paper's id."""
        from conceptatlas.ask.reading_lists.planning import reading_list

        known, read = _several(known), _several(read)
        return reading_list(
            self._now(), query, size=size, known=known, read=read, until=until, level=level, depth=depth
        )

    @_question
    def learning_path(self, start: str, goal: str) -> ReadingList:
        """The shortest way to learn `goal` for someone who knows `start`."""
        from conceptatlas.ask.reading_lists.paths import learning_path

        return learning_path(self._now(), start, goal)

    @_question
    def prerequisites(self, concept: str) -> list[Prerequisite]:
        from conceptatlas.ask.prerequisites import prerequisites

        return prerequisites(self._now(), concept)

    @_question
    def dependency_scores(self, pairs: Iterable[tuple[str, str]]) -> list[float | None]:
        """For each (prerequisite, concept), how likely the first is needed for the second. None if one is unknown."""
        from conceptatlas.ask.prerequisites import dependency_scores

        return dependency_scores(self._now(), list(pairs))

    @_question
    def overview(self, size: int = 5, *, table: bool = False) -> Overview:
        """The themes, what to read first, and what is rising, missing and new, with `size` papers for each.

        `table` adds each paper's tasks, methods and data.
        """
        from conceptatlas.ask.overview.overview import overview

        return overview(self._now(), size, table)

    @_question
    def trends(self, concepts: Iterable[str] = (), until: int | None = None, *, limit: int = 15) -> Trends:
        """What rises and falls; and for each of `concepts`, its share by year and its neighbours over time."""
        from conceptatlas.ask.overview.trends import trends

        return trends(self._now(), _several(concepts), until, limit)

    @_question
    def topics(self) -> list[Topic]:
        """Largest first."""
        from conceptatlas.ask.browse.contents import topics

        return topics(self._now())

    @_question
    def missing(self, limit: int = 20) -> list[Work]:
        """What the papers cite and the atlas does not hold, the most cited first."""
        from conceptatlas.ask.browse.works import missing

        return missing(self._now(), limit)

    @_question
    def info(self) -> dict[str, Any]:
        from conceptatlas.ask.browse.contents import info

        return info(self._now())

    @_question
    def cypher(self, query: str, /, **parameters: Any) -> list[dict[str, Any]]:
        """Read the graph. A query cannot write."""
        from conceptatlas.store.graph_access import graph_errors

        with graph_errors():
            result = self._now().graph.cypher(query, parameters)
        for warning in result.warnings:
            log.warning(warning)
        return result.rows

    # Concept maps

    @_question
    def concept_map(self, document_id: str) -> ConceptMap:
        from conceptatlas.ask.maps.stored import concept_map

        return ConceptMap.of(concept_map(self._now(), document_id))

    def map_text(self, text: str, title: str = "") -> ConceptMap:
        """The map of a text that is not in the atlas."""
        return self.map_texts([(title, text)])[0]

    @_question
    def map_texts(self, texts: Texts) -> list[ConceptMap]:
        """Many at once, which is quicker. Each is a text, or a pair of a title and a text."""
        return _map_texts(self._now(), texts)

    # Search

    @_question
    def search(
        self,
        query: str = "",
        limit: int = 10,
        until: int | None = None,
        *,
        since: int | None = None,
        venue: str | None = None,
        author: str | None = None,
        topic: str | None = None,
        task: str | None = None,
        method: str | None = None,
        data: str | None = None,
        metric: str | None = None,
    ) -> list[Hit]:
        """With filters and no query, the most cited papers come first."""
        from conceptatlas.ask.search.searching import search

        filters = {"since": since, "venue": venue, "author": author, "topic": topic}
        filters |= {"task": task, "method": method, "data": data, "metric": metric}
        return search(self._now(), query, limit, until, **filters)

    @_question
    def search_summary(self, query: str = "", **filters: Any) -> SearchSummary:
        """How the query is read, and its hits' tasks, methods, data and metrics. The filters are `search`'s."""
        from conceptatlas.ask.search.filters import Filters
        from conceptatlas.ask.search.summarising import summarise

        return summarise(self._now(), query, Filters(**filters))

    @_question
    def similar(
        self,
        document_id: str,
        limit: int = 10,
        until: int | None = None,
        *,
        since: int | None = None,
        venue: str | None = None,
        author: str | None = None,
        topic: str | None = None,
        task: str | None = None,
        method: str | None = None,
        data: str | None = None,
        metric: str | None = None,
    ) -> list[Hit]:
        """More like this paper."""
        from conceptatlas.ask.search.searching import similar

        filters = {"since": since, "venue": venue, "author": author, "topic": topic}
        filters |= {"task": task, "method": method, "data": data, "metric": metric}
        return similar(self._now(), document_id, limit, until, **filters)

    @_question
    def bibliography(self, ids: Sequence[str], format: str = "bibtex") -> str:
        """These papers as `bibtex`, `ris` or `csv`, with their abstracts, and their concepts as keywords."""
        from conceptatlas.show.lists.papers import bibliography

        return bibliography(self._now(), [ids] if isinstance(ids, str) else ids, format)

    @_question
    def expand_query(self, query: str, limit: int = 10) -> list[WeightedConcept]:
        """The query as weighted concepts, for another search engine."""
        from conceptatlas.ask.search.searching import expand_query

        return expand_query(self._now(), query, limit)

    @_question
    def rerank(self, query: str, hits: Sequence[str | tuple[str, float]]) -> list[Hit]:
        """Reorder another engine's hits: document ids, best first, or pairs of an id and a score."""
        from conceptatlas.ask.search.searching import rerank

        return rerank(self._now(), query, hits)

    @_question
    def evaluate(
        self,
        queries: str | Path,
        qrels: str | Path,
        *,
        runs: str | Path | None = None,
        overwrite: bool = False,
    ) -> Evaluation:
        """Measure search on your own judgments. `runs` is a folder for TREC run files."""
        from conceptatlas.ask.search.evaluation import evaluate

        return evaluate(self._now(), queries, qrels, runs=runs, overwrite=overwrite)

    # Other programs. `nodes` and `edges` name the labels and types to keep; without them, all are kept.

    @_question
    def export(
        self,
        path: str | Path,
        format: str | None = None,
        *,
        nodes: Iterable[str] = (),
        edges: Iterable[str] = (),
        overwrite: bool = False,
    ) -> Export:
        from conceptatlas.show.exports.exporting import export

        return export(self._now(), path, format, nodes=nodes, edges=edges, overwrite=overwrite)

    @_question
    def to_networkx(self, *, nodes: Iterable[str] = (), edges: Iterable[str] = ()) -> Any:
        from conceptatlas.show.exports import python_objects, selection

        return python_objects.to_networkx(selection.subgraph_of(self._now(), nodes, edges))

    @_question
    def to_pandas(self, *, nodes: Iterable[str] = (), edges: Iterable[str] = ()) -> dict[str, Any]:
        from conceptatlas.show.exports import python_objects, selection

        return python_objects.to_pandas(selection.subgraph_of(self._now(), nodes, edges))

    @_question
    def to_hetero_data(self, *, nodes: Iterable[str] = (), edges: Iterable[str] = ()) -> Any:
        from conceptatlas.show.exports import python_objects, selection

        return python_objects.to_hetero_data(selection.subgraph_of(self._now(), nodes, edges))

    def _now(self) -> Snapshot:
        return self._snapshots.current()

    def _writer(self, progress: Progress = no_progress) -> Writer:
        from conceptatlas.analyse.writer import Writer

        return Writer(self._snapshots.folder, self._graph, self._broker, progress=progress)


def map_text(text: str, title: str = "") -> ConceptMap:
    """A concept map from the starter weights, with no atlas."""
    return map_texts([(title, text)])[0]


def map_texts(texts: Texts) -> list[ConceptMap]:
    """Many at once, which is quicker. Each is a text, or a pair of a title and a text."""
    return _map_texts(None, texts)


def _map_texts(snapshot: Snapshot | None, texts: Texts) -> list[ConceptMap]:
    from conceptatlas.ask.maps import translating

    items = [texts] if isinstance(texts, str) else texts
    pairs = [("", item) if isinstance(item, str) else item for item in items]
    return [ConceptMap.of(data) for data in translating.map_texts(snapshot, pairs)]


def _log_progress(stage: str, done: int, total: int) -> None:
    log.info(f"Upgrading: {stage}, {done} of {total}")


def _several(names: Iterable[str]) -> tuple[str, ...]:
    """One name given by itself would otherwise be read as its letters."""
    return (names,) if isinstance(names, str) else tuple(names)
