"""Times publishing an atlas to a new Neo4j server on this machine, beside loading the embedded graph.

    python -m benchmarks.speed.publish ATLAS

It publishes all but 100 papers, then the whole atlas, then compares with the database as a resumed publish
does. Last it checks the counts, and times the Cypher examples on both back ends.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.processes import processor_seconds
from benchmarks.speed.cypher import report
from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.neo4j_server import Neo4jServer
from conceptatlas_graphdb.embedded.graph import EmbeddedGraph, write_embedded
from conceptatlas_graphdb.neo4j.graph import Neo4jGraph
from conceptatlas_graphdb.neo4j.publish import publish
from conceptatlas_graphdb.schema import EDGE_TABLES
from conceptatlas_graphdb.tables import GraphTables
from scripts.services.ports import free_port

ADDED_PAPERS = 100
# New papers also shift counts and weights elsewhere. This many rows of each stand in for that.
SHIFTED_ROWS = 15_000
SHIFTED_COLUMNS = {"Concept": "level", "DEPENDS_ON.Concept": "weight"}


def before_adding(tables: GraphTables) -> GraphTables:
    random = np.random.default_rng(0)
    ids = tables["Document"]["id"].combine_chunks()
    added = ids.take(random.permutation(len(ids))[:ADDED_PAPERS])
    columns = [("Document", "id"), ("LINKED", "document"), ("CITES", "target")]
    columns += [(key, "source") for key, edges in EDGE_TABLES.items() if edges.source == "Document"]
    earlier = dict(tables)
    for key, column in columns:
        earlier[key] = earlier[key].filter(pc.invert(pc.is_in(earlier[key][column], value_set=added)))
    for key, column in SHIFTED_COLUMNS.items():
        values = earlier[key][column].to_numpy().copy()
        values[random.permutation(len(values))[:SHIFTED_ROWS]] *= 0.9
        place = earlier[key].column_names.index(column)
        earlier[key] = earlier[key].set_column(place, column, pa.array(values))
    return earlier


def measure(name: str, work: Callable[[], int | None]) -> None:
    def clocks() -> np.ndarray:
        server = processor_seconds(psutil.Process().children())
        return np.array([time.perf_counter(), time.process_time(), server])

    started = clocks()
    rows = work()
    wall, client, server = clocks() - started
    written = "" if rows is None else f"{rows:,}"
    print(f"{name:28}{written:>12}{wall:9.1f}{client:14.1f}{server:14.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("atlas", type=Path)
    tables = GraphView(AtlasFolder(parser.parse_args().atlas).current().artifacts).tables()
    earlier = before_adding(tables)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        print(f"{'':28}{'rows':>12}{'wall s':>9}{'client CPU s':>14}{'server CPU s':>14}")
        measure("embedded load", partial(write_embedded, folder / "graph", tables))
        server = Neo4jServer(folder / "neo4j", free_port())
        stack.callback(server.kill)
        server.start()
        neo4j = stack.enter_context(closing(Neo4jGraph(server.address, server.username, server.password)))
        send = partial(publish, neo4j, atlas_id="benchmark")
        measure("first publish", partial(send, earlier, generation="1"))
        measure(
            f"{ADDED_PAPERS} papers more", partial(send, tables, generation="2", previous={"1": earlier}.get)
        )
        measure("compare with the database", partial(send, tables, generation="2"))

        embedded = stack.enter_context(closing(EmbeddedGraph(folder / "graph")))
        equal = all(neo4j.run(name) == embedded.run(name) for name in ("node_counts", "edge_counts"))
        print(f"\nThe two back ends' counts {'are equal' if equal else 'DIFFER'}.\n")
        report({"embedded": embedded, "Neo4j": neo4j})


if __name__ == "__main__":
    main()
