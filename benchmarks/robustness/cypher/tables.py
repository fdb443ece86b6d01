"""A random graph of the schema, with thousands of rows, nulls, empty lists, hubs, loops and parallel edges."""

from random import Random
from typing import Any

import pyarrow as pa

from conceptatlas_graphdb.schema import EDGE_TABLES, NODES, Property
from conceptatlas_graphdb.tables import TABLE_SCHEMAS, GraphTables

SIZES = {"Document": 2100, "Concept": 400, "Author": 300, "Work": 150, "Topic": 150, "Venue": 150}
WORDS = [
    "BERT",
    "bert",
    "parsing",
    "neural parsing",
    "a, b",
    "",
    " é ",
    "Straße",
    "中文🙂",
    "12",
    "-3.7",
    "O'Neil",
    "x\ny",
]


def node_id(label: str, number: int) -> str:
    """Some are shared by several labels."""
    return f"n{number}" if number % 3 == 0 else f"{label[0].lower()}{number}"


def random_tables(seed: int = 0) -> GraphTables:
    random = Random(seed)
    rows = {
        label: [
            {**_values(node.properties, random), "id": node_id(label, number)}
            for number in range(SIZES[label])
        ]
        for label, node in NODES.items()
    }
    for key, edges in EDGE_TABLES.items():
        found = {}
        for _ in range(
            SIZES[edges.source]
            * (3 if edges.source != edges.target else 2)
            // (1 + (edges.source == "Document"))
        ):
            row = _values(edges.type.properties, random)
            for end, label in (("source", edges.source), ("target", edges.target)):
                row[end] = node_id(label, int(SIZES[label] * random.random() ** 1.3))
            if "weight" in row:
                # Sums of these are exact, whatever their order.
                row["weight"] = random.randint(1, 16) / 16
            if parallel_by := edges.type.parallel_by:
                row[parallel_by] = node_id("Document", random.randrange(4))
            found[tuple(row[name] for name in edges.identity)] = row
        rows[key] = list(found.values())
    return {key: pa.Table.from_pylist(each, TABLE_SCHEMAS[key]) for key, each in rows.items()}


def _values(properties: tuple[Property, ...], random: Random) -> dict[str, Any]:
    return {field.name: None if random.random() < 0.15 else _value(field, random) for field in properties}


def _value(field: Property, random: Random) -> Any:
    match field.kind:
        case "integer":
            return random.randint(-2, 12)
        case "float":
            return random.randint(-8, 24) / 8
        case "boolean":
            return random.random() < 0.5
        case "strings":
            return random.choices(WORDS, k=random.choice([0, 0, 1, 2, 4]))
        case _:
            return " ".join(random.choices(WORDS, k=random.choice([1, 1, 2])))
