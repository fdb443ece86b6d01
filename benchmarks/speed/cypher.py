"""Times the documented Cypher examples on an atlas, or a hundred model-written questions.

    python -m benchmarks.speed.cypher ATLAS [--graph bolt://HOST:7687] [--questions] [--show]

With --graph, Neo4j answers them too (publish the atlas there first), and the rows are compared.
"""

import argparse
import json
import statistics
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from conceptatlas.store.folder import AtlasFolder
from conceptatlas.store.graph_access import GRAPH_FILE, connect_neo4j
from conceptatlas_graphdb.embedded.graph import EmbeddedGraph
from conceptatlas_graphdb.errors import QueryError
from conceptatlas_graphdb.examples import Example, examples
from conceptatlas_graphdb.graph import Graph, Row

RUNS = 3
QUESTIONS = Path(__file__).parents[1] / "labels" / "cypher_questions.cypher"


def questions() -> list[Example]:
    blocks = (
        block.removeprefix("// ").split("\n", 1) for block in QUESTIONS.read_text("utf-8").split("\n\n")[1:]
    )
    return [
        Example(f"question {number}", title, "", query) for number, (title, query) in enumerate(blocks, 1)
    ]


def timed(graph: Graph, example: Example) -> tuple[list[Row], list[float]]:
    milliseconds = []
    for _ in range(RUNS):
        started = time.perf_counter()
        rows = graph.cypher(example.query, example.parameters).rows
        milliseconds.append(1000 * (time.perf_counter() - started))
    return rows, milliseconds


def comparable(example: Example, rows: list[Row]) -> list[str]:
    texts = [json.dumps(row, sort_keys=True) for row in rows]
    return texts if "ORDER BY" in example.query else sorted(texts)


def report(graphs: Mapping[str, Graph], show: bool = False, asked: Sequence[Example] = ()) -> None:
    print(f"{'ms: first run / median':24}{'rows':>6}" + "".join(f"{name:>16}" for name in graphs))
    for example in asked or examples():
        try:
            answers = [timed(graph, example) for graph in graphs.values()]
        except QueryError as error:
            print(f"{example.name:24}refused: {str(error).splitlines()[0]}")
            continue
        rows = answers[0][0]
        times = "".join(f"{runs[0]:9.0f} /{statistics.median(runs):5.0f}" for _, runs in answers)
        differ = any(comparable(example, other) != comparable(example, rows) for other, _ in answers)
        print(f"{example.name:24}{len(rows):6}{times}{'  THE ROWS DIFFER' if differ else ''}", flush=True)
        for row in rows[:10] if show else ():
            print("   ", json.dumps(row, ensure_ascii=False)[:200])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("atlas", type=Path)
    parser.add_argument("--graph", help="a Neo4j server that holds this atlas")
    parser.add_argument("--show", action="store_true", help="print the first rows of each answer")
    parser.add_argument(
        "--questions", action="store_true", help="ask the questions, which are about the Anthology"
    )
    options = parser.parse_args()
    path = AtlasFolder(options.atlas).current().artifacts["embedded_graph"].folder / GRAPH_FILE
    with ExitStack() as stack:
        graphs: dict[str, Graph] = {"embedded": stack.enter_context(closing(EmbeddedGraph(path)))}
        if options.graph:
            graphs["Neo4j"] = stack.enter_context(closing(connect_neo4j(options.graph)))
        report(graphs, options.show, questions() if options.questions else ())


if __name__ == "__main__":
    main()
