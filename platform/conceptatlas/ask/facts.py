"""The graph's facts about what an index found, a batch at a time.

Nothing here is kept: a user may change Neo4j between two questions, and may leave out any property.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from conceptatlas.store.documents import running_text
from conceptatlas.store.snapshot import Snapshot
from conceptatlas_graphdb.graph import Row
from conceptatlas_ml.retrieval.postings import Rows, Scores

KINDS = ("concept", "topic", "author", "venue", "document")
_TEXTS = ("title", "abstract", "url", "doi", "language", "label", "role", "book", "venue")
# For more ids, one pass over the column is quicker than a search for each.
_FEW = 100


def ids_of(snapshot: Snapshot, table: str, rows: Iterable[Any]) -> list[str]:
    ids = snapshot.corpus.column(table, "id")
    return [ids[int(row)].as_py() for row in rows]


def rows_of(snapshot: Snapshot, table: str, ids: Sequence[str]) -> Rows:
    """-1 for a node that only the graph has."""
    if len(ids) <= _FEW:
        rows = (snapshot.corpus.row_of(table, str(each)) for each in ids)
        return np.array([-1 if row is None else row for row in rows], np.int64)
    import pyarrow as pa

    from conceptatlas.analyse.corpus.joining.rows import places_among

    return places_among(pa.array(map(str, ids), pa.string()), snapshot.corpus.column(table, "id"))


def documents(snapshot: Snapshot, ids: Sequence[str]) -> dict[str, Row]:
    """By id, those that the graph has. A text that one lacks is empty."""
    papers = {each["id"]: each for each in snapshot.rows("documents", ids=ids)} if ids else {}
    for paper in papers.values():
        paper |= {name: str(paper[name] or "") for name in _TEXTS} | {"authors": [], "author_names": ()}
    for each in snapshot.rows("document_authors", ids=list(papers)) if papers else []:
        if each["id"] is not None:
            paper, name = papers[each["paper"]], each["name"] or each["id"]
            paper["authors"].append({"id": each["id"], "name": name})
            paper["author_names"] += (name,)
    return papers


def text_of(snapshot: Snapshot, row: int, abstract: str) -> dict[str, Any]:
    """As `Corpus.text_of`, which takes a millisecond. Most papers have no text but the graph's abstract."""
    corpus = snapshot.corpus
    title, length = (corpus.column("documents", name)[row].as_py() for name in ("title", "length"))
    if length != len(abstract):
        return corpus.text_of(row)
    bounds = {
        name: corpus.column("origins", name)[row].as_py() for name in ("sentence_starts", "sentence_ends")
    }
    return bounds | {"text": running_text(title, abstract)}


def names(snapshot: Snapshot, **ids: Sequence[str]) -> dict[tuple[str, str], str]:
    """By kind and id, for the ids of each of the `KINDS` that the graph has. A document's name is its title."""
    if not any(ids.values()):
        return {}
    if ids.keys() == {"concept"}:
        found = snapshot.rows("concept_names", ids=ids["concept"])
    else:  # An empty list has no type, so Ladybug would plan the query anew, which takes longer than the answer.
        found = snapshot.rows("names", **{kind: ids.get(kind) or [""] for kind in KINDS})
    return {(row["kind"], row["id"]): str(row["name"] or row["id"]) for row in found}


def names_of(snapshot: Snapshot, kind: str, ids: Sequence[str]) -> list[str]:
    """In the order of the ids. One that the graph lacks stands for itself."""
    found = names(snapshot, **{kind: ids})
    return [found.get((kind, each), each) for each in ids]


def named_rows(snapshot: Snapshot, kind: str, rows: Iterable[Any]) -> list[tuple[str, str]]:
    """The id and the name for each of an index's rows of concepts, authors or documents."""
    ids = ids_of(snapshot, f"{kind}s", rows)
    return list(zip(ids, names_of(snapshot, kind, ids), strict=True))


def dependencies(snapshot: Snapshot, query: str, id: str) -> list[Row]:
    """The other ends of a node's DEPENDS_ON edges, strongest first, each once.

    An edge that the atlas did not learn `is_required`. With no weight, it has the greatest.
    """
    rows = [row for row in snapshot.rows(query, id=id) if row["id"] not in (id, None)]
    for row in rows:
        is_weighed = isinstance(row["weight"], int | float) and 0 < row["weight"] <= 1
        row["is_required"] = row["method"] != snapshot.generation.settings["dependency_method"]
        row["weight"] = float(row["weight"]) if is_weighed else 1.0
        for name, fallback in (("name", row["id"]), ("method", "user"), ("reason", "")):
            row[name] = str(row[name] or fallback)
    once = {row["id"]: row for row in sorted(rows, key=lambda row: row["is_required"])}
    return sorted(once.values(), key=lambda row: (-row["weight"], row["id"]))


def topic_shares(snapshot: Snapshot, topic: str) -> tuple[Rows, Scores]:
    """The rows of the papers that cover a topic, and its share of each."""
    found = snapshot.rows("topic_shares", id=topic)
    rows = rows_of(snapshot, "documents", [each["id"] for each in found])
    return rows[rows >= 0], np.array([each["weight"] for each in found], float)[rows >= 0]
