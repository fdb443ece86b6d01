"""An Obsidian vault: a note for each paper, concept and topic, joined by wiki links."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from conceptatlas.show.escaping.markdown import markdown_link, markdown_text
from conceptatlas.show.exports.note_names import NoteNames
from conceptatlas.show.exports.selection import Subgraph, rows_of
from conceptatlas.store.controls import json_safe
from conceptatlas_graphdb.schema import EDGE_TABLES

FOLDERS = {"Concept": "Concepts", "Topic": "Topics", "Document": "Papers", "Work": "Missing works"}
# Of a longer list a note shows the strongest; Obsidian's backlinks show the rest.
MAX_LISTED = 50

# A note's sections: the heading, the edge table, and the end of it at which the note's node stands.
_SECTIONS = {
    "Document": (
        ("Concepts", "MENTIONS", "source"),
        ("Concept map", "LINKED", "document"),
        ("Introduces", "INTRODUCES", "source"),
        ("Teaches", "TEACHES", "source"),
        ("Topics", "COVERS", "source"),
        ("Cites", "CITES", "source"),
        ("Also cites", "CITES.Work", "source"),
    ),
    "Work": (("Cited by", "CITES.Work", "target"),),
    "Concept": (
        ("Learn first", "DEPENDS_ON.Concept", "source"),
        ("Leads to", "DEPENDS_ON.Concept", "target"),
        ("A kind or part of", "NARROWER_THAN.Concept", "source"),
        ("Used for", "USED_FOR", "source"),
        ("Evaluated by", "EVALUATES", "target"),
        ("Similar", "SIMILAR_TO.Concept", "source"),
        ("Taught in", "TEACHES", "target"),
        ("Introduced by", "INTRODUCES", "target"),
        ("Topics", "INCLUDES", "target"),
        ("Papers", "MENTIONS", "target"),
    ),
    "Topic": (
        ("Learn first", "DEPENDS_ON.Topic", "source"),
        ("Leads to", "DEPENDS_ON.Topic", "target"),
        ("Concepts", "INCLUDES", "source"),
        ("Papers", "COVERS", "target"),
    ),
}
_PROPERTIES = (
    "id",
    "title",
    "name",
    "aliases",
    "kind",
    "authors",
    "year",
    "first_year",
    "doi",
    "keywords",
    "role",
    "book",
    "position",
    "level",
)

Row = dict[str, Any]
Names = dict[str, dict[str, str]]


def write_vault(graph: Subgraph, folder: Path) -> None:
    names = _note_names(graph)
    bylines = _bylines(graph)
    for label in filter(names.get, names):
        sections = [
            (heading, _items(graph, names, key, end))
            for heading, key, end in _SECTIONS[label]
            if key in graph.edges
        ]
        (folder / FOLDERS[label]).mkdir()
        for node in rows_of(graph.nodes[label]):
            parts = _opening(node, bylines.get(node["id"], {}) if label == "Document" else {})
            parts += [
                _section(heading, items[node["id"]]) for heading, items in sections if node["id"] in items
            ]
            path = folder / FOLDERS[label] / f"{names[label][node['id']]}.md"
            path.write_text("\n\n".join(parts) + "\n", encoding="utf-8", newline="\n")


def _title(node: Row) -> str:
    return str(node.get("title") or node.get("name") or node["id"])


def _note_names(graph: Subgraph) -> Names:
    names = NoteNames()
    return {
        label: {
            node["id"]: names.claim(_title(node), "topic" if label == "Topic" else node["id"])
            for node in rows_of(graph.nodes[label])
        }
        for label in FOLDERS
        if label in graph.nodes
    }


def _bylines(graph: Subgraph) -> dict[str, Row]:
    """Each paper's authors and venue."""
    bylines: dict[str, Row] = defaultdict(dict)
    if "WRITTEN_BY" in graph.edges:
        authors = {row["id"]: row["name"] for row in rows_of(graph.nodes["Author"])}
        for edge in rows_of(graph.edges["WRITTEN_BY"].sort_by("position")):
            bylines[edge["source"]].setdefault("authors", []).append(authors[edge["target"]])
    if "PUBLISHED_IN" in graph.edges:
        venues = {row["id"]: row["name"] for row in rows_of(graph.nodes["Venue"])}
        for edge in rows_of(graph.edges["PUBLISHED_IN"].sort_by("position")):
            bylines[edge["source"]].setdefault("venue", venues[edge["target"]])
    return bylines


def _items(graph: Subgraph, names: Names, key: str, end: str) -> dict[str, list[str]]:
    """For each node, the lines that name what these edges join it to, strongest first."""
    table, edges = graph.edges[key], EDGE_TABLES[key]
    if "weight" in table.column_names:
        table = table.sort_by([("weight", "descending")])
    items = defaultdict(list)
    for edge in rows_of(table):
        source, target = names[edges.source][edge["source"]], names[edges.target][edge["target"]]
        if end == "document":
            words = (edge["relation"] or "").replace("_", " ") or markdown_text(edge["phrase"] or "")
            line = f"[[{source}]] {words or '—'} [[{target}]]"
        else:
            line = f"[[{target if end == 'source' else source}]]"
        items[edge[end]].append(f"{line}: {markdown_text(edge['reason'])}" if edge.get("reason") else line)
    return items


def _opening(node: Row, byline: Row) -> list[str]:
    # By the first, a build knows the note for no paper, wherever it is moved.
    properties = {"generator": "conceptatlas"} | {name: node.get(name) for name in _PROPERTIES} | byline
    parts = [_front_matter(properties.items()), f"# {markdown_text(_title(node))}"]
    if node.get("url"):
        parts.append(markdown_link(node["url"], node["url"]))
    if text := node.get("abstract") or node.get("definition"):
        parts.append(markdown_text(text))
    if node.get("phrases"):
        parts.append(markdown_text(", ".join(node["phrases"])))
    return parts


def _front_matter(properties: Iterable[tuple[str, Any]]) -> str:
    """JSON is YAML too. `<` is escaped for the readers that know no front matter and would see HTML."""
    lines = [
        f"{name}: {json_safe(json.dumps(_rounded(value), ensure_ascii=False))}".replace("<", "\\u003c")
        for name, value in properties
        if value not in (None, "", [])
    ]
    return "\n".join(["---", *lines, "---"])


def _rounded(value: Any) -> Any:
    return round(value, 2) if isinstance(value, float) else value


def _section(heading: str, items: list[str]) -> str:
    lines = [f"- {item}" for item in items[:MAX_LISTED]]
    if len(items) > MAX_LISTED:
        lines.append(f"- and {len(items) - MAX_LISTED:,} more")
    return "\n".join([f"## {heading}", "", *lines])
