"""`export`: from a format's name to its writer."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from conceptatlas.errors import InputError
from conceptatlas.show.exports.graph_xml import write_gexf, write_graphml
from conceptatlas.show.exports.map_records import write_maps
from conceptatlas.show.exports.neo4j_import import write_neo4j_import
from conceptatlas.show.exports.obsidian import FOLDERS, write_vault
from conceptatlas.show.exports.opensearch import write_bulk_files
from conceptatlas.show.exports.selection import subgraph_of
from conceptatlas.show.exports.tables import write_csv, write_parquet
from conceptatlas.show.lists.papers import write_library
from conceptatlas.store.destination import check_outside, new_file, new_folder
from conceptatlas.store.snapshot import Snapshot


@dataclass(frozen=True)
class Format:
    write: Callable[[Any, Path], None]
    # A format with no suffix is a folder.
    suffix: str = ""
    # It holds each document's map, and not the graph.
    of_maps: bool = False


FORMATS = {
    "graphml": Format(write_graphml, ".graphml"),
    "gexf": Format(write_gexf, ".gexf"),
    "neo4j": Format(write_neo4j_import),
    "parquet": Format(write_parquet),
    "csv": Format(write_csv),
    "obsidian": Format(write_vault),
    "jsonl": Format(write_maps, ".jsonl", of_maps=True),
    "bibtex": Format(partial(write_library, "bibtex"), ".bib", of_maps=True),
    "ris": Format(partial(write_library, "ris"), ".ris", of_maps=True),
    "papers-csv": Format(partial(write_library, "csv"), ".csv", of_maps=True),
    "opensearch": Format(write_bulk_files, of_maps=True),
    "elasticsearch": Format(write_bulk_files, of_maps=True),
}


@dataclass(frozen=True)
class Export:
    """What was written. `counts` are by node label and edge table."""

    path: Path
    format: str
    counts: dict[str, int]


def export(
    snapshot: Snapshot,
    path: str | Path,
    format: str | None = None,
    *,
    nodes: Iterable[str] = (),
    edges: Iterable[str] = (),
    overwrite: bool = False,
) -> Export:
    name = format.lower() if format else _format_of(Path(path))
    if name not in FORMATS:
        raise InputError(f"There is no export format {format!r}. Choose from {', '.join(FORMATS)}.")
    chosen, target = FORMATS[name], check_outside(snapshot.folder.path, path)
    if chosen.of_maps and (nodes or edges):
        raise InputError(
            f"{name} holds whole concept maps or papers, so nodes and edges cannot be chosen for it."
        )
    with (new_file if chosen.suffix else new_folder)(target, overwrite) as scratch:
        if chosen.of_maps:
            chosen.write(snapshot, scratch)
            return Export(target, name, {"Document": snapshot.corpus.summary["documents"]})
        graph = subgraph_of(snapshot, nodes, edges)
        chosen.write(graph, scratch)
        held = {key: table for key, table in graph.tables.items() if name != "obsidian" or key in FOLDERS}
        return Export(target, name, {key: table.num_rows for key, table in held.items()})


def _format_of(path: Path) -> str:
    for name, known in FORMATS.items():
        if known.suffix and path.suffix.lower() == known.suffix:
            return name
    raise InputError(f"The name {str(path)!r} does not tell the format. Give --format: {', '.join(FORMATS)}.")
