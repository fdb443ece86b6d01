"""Asks generated queries of the embedded graph and of a real Neo4j. None may give other rows.

    python -m benchmarks.robustness.cypher --graph bolt://HOST:7687 [--queries 5000] [--first-seed 0]

The database must be empty, or hold the graph of an earlier run. Give its password in NEO4J_PASSWORD.
"""

import argparse
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from uuid import uuid4

from benchmarks.record import record
from benchmarks.robustness.cypher.comparison import compare
from benchmarks.robustness.cypher.queries import generate
from benchmarks.robustness.cypher.tables import random_tables
from conceptatlas.store.graph_access import connect_neo4j
from conceptatlas_graphdb.embedded.graph import EmbeddedGraph, write_embedded
from conceptatlas_graphdb.neo4j.publish import publish

QUERIES = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--graph", required=True)
    parser.add_argument("--queries", type=int, default=QUERIES)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    tables, verdicts = random_tables(), Counter[str]()
    with tempfile.TemporaryDirectory() as folder, closing(connect_neo4j(options.graph)) as neo4j:
        publish(neo4j, tables, atlas_id="random graph", generation=uuid4().hex)
        write_embedded(Path(folder) / "graph", tables)
        with closing(EmbeddedGraph(Path(folder) / "graph")) as embedded:
            for seed in range(options.first_seed, options.first_seed + options.queries):
                outcome = compare(query := generate(seed), embedded, neo4j)
                verdicts[outcome.verdict] += 1
                if outcome.verdict in ("wrong", "refused"):
                    print(
                        f"{outcome.verdict}, seed {seed}: {query.text}\n  {outcome.detail[:400]}", flush=True
                    )
    same = verdicts["same"] + verdicts["same, no rows"]
    unanswered = options.queries - same - verdicts["refused"] - verdicts["wrong"]
    record(
        "cypher_against_neo4j",
        title="Cypher beside Neo4j",
        method=f"{options.queries:,} queries, generated from the schema, on a random graph in both back ends.",
        columns=dict.fromkeys(
            ("Same rows", "Other rows", "Refused by ours alone", "Unanswered by Neo4j"), ",d"
        ),
        rows=[[same, verdicts["wrong"], verdicts["refused"], unanswered]],
        seen_in_tuning="partly",
        trial=options.queries < QUERIES,
    )
    sys.exit(verdicts["wrong"] > 0)


if __name__ == "__main__":
    main()
