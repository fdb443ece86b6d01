"""The catalogue: every read that the product makes of the graph, one to a file in `catalogue/`.

A file is Cypher that runs on both back ends, under a header of comments:

    // The papers with these ids, each with its authors.
    // example: {"ids": ["bert", "attention"]}
    // sort: authors by position
    MATCH ...

- The plain lines say what the query answers.
- Each `example:` is a JSON object of parameters for the graph in tests/graphdb/sample.py. The contract
  suite runs every example on both back ends, and wants the same rows, and at least one.
- `sort: COLUMN` or `sort: COLUMN by KEY` sorts a list that `collect` made, since the embedded back end
  collects in no fixed order.
- `ladybug: THIS => THAT` gives Ladybug's spelling of a part that it cannot read as Neo4j does.

Ladybug answers these itself, in its own dialect: lists count from 1, a pattern may use an edge twice, the sum
of nothing is null, and a filter on a middle edge belongs behind `WITH * WHERE`. Return values, not nodes, and
end with a total ORDER BY. Pass no null parameter, and never follow `WITH ... ORDER BY ... LIMIT` by an
aggregate. For a list of ids, `UNWIND $ids AS wanted MATCH (d:Document {id: wanted})` uses the embedded index
and `WHERE d.id IN $ids` scans, but only OPTIONAL MATCH may follow the former. Follow LINKED only forwards, and
read a float only as `x.name`, which `embedded/packing.py` rewrites; it also says what an abstract allows.
"""

import json
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from pathlib import Path

from conceptatlas_graphdb.graph import Parameters, Row

CATALOGUE = Path(__file__).parent / "catalogue"


@dataclass(frozen=True)
class CatalogueQuery:
    name: str
    description: str
    text: str
    examples: tuple[Parameters, ...]
    # Columns of collected lists, each with the key to sort its maps by, or "" for plain values.
    sorted_lists: tuple[tuple[str, str], ...]
    ladybug_text: str

    def finish(self, rows: list[Row]) -> list[Row]:
        for column, key in self.sorted_lists:
            for row in rows:
                row[column] = sorted(row[column] or [], key=itemgetter(key) if key else None)
        return rows


def catalogue_names() -> list[str]:
    return sorted(path.stem for path in CATALOGUE.glob("*.cypher"))


@cache
def catalogue_query(name: str) -> CatalogueQuery:
    if name not in catalogue_names():
        raise KeyError(f"The catalogue has no query named {name}.")
    return read_query(CATALOGUE / f"{name}.cypher")


def read_query(path: Path) -> CatalogueQuery:
    lines = path.read_text(encoding="utf-8").splitlines()
    description, examples, sorted_lists, respelt = [], [], [], []
    while lines[0].startswith("//"):
        comment = lines.pop(0).removeprefix("//").strip()
        if comment.startswith("example:"):
            examples.append(json.loads(comment.removeprefix("example:")))
        elif comment.startswith("sort:"):
            column, _, key = comment.removeprefix("sort:").strip().partition(" by ")
            sorted_lists.append((column, key))
        elif comment.startswith("ladybug:"):
            respelt.append(comment.removeprefix("ladybug:").strip().split(" => "))
        else:
            description.append(comment)
    text = in_ladybug = "\n".join(lines)
    for ours, theirs in respelt:
        in_ladybug = in_ladybug.replace(ours, theirs)
    return CatalogueQuery(
        path.stem, " ".join(description), text, tuple(examples), tuple(sorted_lists), in_ladybug
    )
