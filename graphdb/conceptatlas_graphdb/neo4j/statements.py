"""The Cypher that writes the atlas to Neo4j, made from the schema.

Rows travel as one list to a column, which the driver packs far faster than a map to a row. The lists are in one
map, `$rows`: for lists that are parameters themselves, Neo4j plans a statement again at each order of size.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import pyarrow as pa

from conceptatlas_graphdb.neo4j.marker import OWNED
from conceptatlas_graphdb.schema import NODES, EdgeTable

# For statements that have only one possible plan. Neo4j would make it again and again while the database fills.
_PLAN_ONCE = "CYPHER replan=skip"


@dataclass(frozen=True)
class Statement:
    """Its text takes each column of `rows` as a list, and returns how many rows it wrote."""

    text: str
    rows: pa.Table
    # Set for edges, whose text takes `source` and `target` as Neo4j's internal ids of the nodes.
    ends: EdgeTable | None = None
    # The label of the nodes that it creates. It then returns their internal ids instead.
    creates: str | None = None


def internal_ids(label: str) -> str:
    """Finding a node once, and not for each of its edges, saves a third of a publish's time."""
    return f"{_PLAN_ONCE} {_each('id')} {_find(label)} RETURN collect(i), collect(id(n))"


def constraints(labels: Iterable[str]) -> Iterator[str]:
    for label in labels:
        name = f"conceptatlas_{label.lower().strip('_')}_id"
        yield f"CREATE CONSTRAINT {name} IF NOT EXISTS FOR (n:{label}) REQUIRE n.id IS UNIQUE"


def indexes() -> Iterator[str]:
    for label, node in NODES.items():
        for field in node.properties:
            if field.indexed:
                name = f"conceptatlas_{label.lower()}_{field.name}"
                yield f"CREATE INDEX {name} IF NOT EXISTS FOR (n:{label}) ON (n.`{field.name}`)"
    # Else a map's links are found among all the links of its concepts, which grow with the corpus.
    yield "CREATE INDEX conceptatlas_linked_document IF NOT EXISTS FOR ()-[r:LINKED]-() ON (r.document)"


def links_of(document: str) -> str:
    return f"MATCH (a)-[r:LINKED {{document: {document}}}]->(b) USING INDEX r:LINKED(document)"


def _each(column: str) -> str:
    return f"UNWIND range(0, size($rows.{column}) - 1) AS i"


def _find(label: str) -> str:
    # Without the hint, a plan made while the database was empty scans the label for every row.
    return f"MATCH (n:{label} {{id: $rows.id[i]}}) USING INDEX n:{label}(id)"


def _assignments(variable: str, names: Sequence[str]) -> str:
    return ", ".join(f"{variable}.`{name}` = $rows.`{name}`[i]" for name in names)


def _new_properties(names: Sequence[str]) -> str:
    values = "".join(f", `{name}`: $rows.`{name}`[i]" for name in names)
    return f"{{{OWNED}: true{values}}}"


def add_nodes(label: str, rows: pa.Table) -> Statement:
    text = f"{_PLAN_ONCE} {_each('id')} CREATE (n:{label} {_new_properties(rows.column_names)}) RETURN collect(id(n))"
    return Statement(text, rows, creates=label)


def add_or_fill_nodes(label: str, rows: pa.Table) -> Statement:
    """After `restore_nodes`. A node of the user's with the same label and id is not written, and not counted."""
    values = _assignments("n", rows.column_names[1:])
    text = f"""
        {_each("id")} MERGE (n:{label} {{id: $rows.id[i]}}) ON CREATE SET n.{OWNED} = true
        WITH n, i WHERE n.{OWNED} SET {values} RETURN count(*)"""
    return Statement(text, rows)


def change_nodes(label: str, rows: pa.Table) -> Statement:
    values = _assignments("n", rows.column_names[1:])
    return Statement(f"{_each('id')} {_find(label)} SET {values} RETURN count(*)", rows)


def remove_nodes(label: str, rows: pa.Table) -> Statement:
    """A node that carries anything of the user's stays for them, with only its id, as `Removed<Label>`."""
    ours = ", ".join(f"n.`{field.name}`" for field in NODES[label].properties if field.name != "id")
    text = f"""
        {_each("id")} {_find(label)}
        REMOVE {ours}, n.{OWNED}, n:{label}
        WITH n, size(keys(n)) > 1 OR size(labels(n)) > 0 OR EXISTS {{ (n)--() }} AS annotated
        FOREACH (_ IN CASE WHEN annotated THEN [1] ELSE [] END | SET n:Removed{label})
        FOREACH (_ IN CASE WHEN annotated THEN [] ELSE [1] END | DELETE n)
        RETURN count(*)"""
    return Statement(text, rows)


def restore_nodes(label: str, rows: pa.Table) -> Statement:
    """Give a node that comes back the annotations that it had."""
    text = f"""
        MATCH (n:Removed{label}) WHERE n.id IN $rows.id AND NOT EXISTS {{ (:{label} {{id: n.id}}) }}
        WITH n.id AS id, head(collect(n)) AS n
        REMOVE n:Removed{label} SET n:{label}, n.{OWNED} = true
        WITH count(*) AS restored RETURN size($rows.id)"""
    return Statement(text, rows.select(["id"]))


_ENDS = f"{_each('source')} MATCH (a) WHERE id(a) = $rows.source[i] WITH a, i MATCH (b) WHERE id(b) = $rows.target[i]"


def _owned_edge(edges: EdgeTable) -> str:
    if edges.type.name == "LINKED":
        # Behind WITH, the ends are a filter and cannot become the way in.
        return f"""
            {_each("source")} {links_of("$rows.document[i]")} WITH a, r, b, i
            WHERE [id(a), id(b)] = [$rows.source[i], $rows.target[i]] AND r.{OWNED}"""
    parallel = "".join(f" AND r.`{name}` = $rows.`{name}`[i]" for name in edges.identity[2:])
    # WITH makes the planner find both ends first, and then search from the one with fewer edges.
    return f"{_ENDS} WITH a, b, i MATCH (a)-[r:{edges.type.name}]->(b) WHERE r.{OWNED}{parallel}"


def add_edges(edges: EdgeTable, rows: pa.Table) -> Statement:
    values = _new_properties(rows.column_names[2:])
    text = f"{_PLAN_ONCE} {_ENDS} CREATE (a)-[:{edges.type.name} {values}]->(b) RETURN count(*)"
    return Statement(text, rows, edges)


def change_edges(edges: EdgeTable, rows: pa.Table) -> Statement:
    values = _assignments("r", rows.column_names[len(edges.identity) :])
    return Statement(f"{_owned_edge(edges)} SET {values} RETURN count(DISTINCT i)", rows, edges)


def remove_edges(edges: EdgeTable, rows: pa.Table) -> Statement:
    """An edge with a property of the user's stays for them, with none of its values, as `REMOVED_<TYPE>`."""
    ours = [OWNED, *(field.name for field in edges.type.properties)]
    values = ", ".join(f"kept.`{name}`" for name in ours if name != edges.type.parallel_by)
    text = f"""
        {_owned_edge(edges)}
        FOREACH (_ IN [key IN keys(r) WHERE NOT key IN {ours}][..1] |
            CREATE (a)-[kept:REMOVED_{edges.type.name}]->(b) SET kept = properties(r) REMOVE {values})
        DELETE r RETURN count(DISTINCT i)"""
    return Statement(text, rows, edges)


def restore_edges(edges: EdgeTable, rows: pa.Table) -> Statement:
    """Give an edge that has come back the properties that the user had put on it."""
    parallel = "".join(f" WHERE kept.`{name}` = r.`{name}`" for name in edges.identity[2:])
    text = f"""
        {_owned_edge(edges)} WITH a, b, r MATCH (a)-[kept:REMOVED_{edges.type.name}]->(b){parallel}
        SET r += properties(kept) DELETE kept WITH count(*) AS restored RETURN size($rows.source)"""
    return Statement(text, rows.select(edges.identity), edges)


def make_way_for_format_2() -> Iterator[str]:
    """In a database of format 1, a property with one of these names is the user's. It becomes `my_<name>`."""
    for pattern, names in {
        "(x:Document)": ("book", "position", "retracted"),
        "(x:Concept)": ("kind", "definition", "defined_in"),
        "()-[x:LINKED]->()": ("relation",),
    }.items():
        for name in names:
            yield f"MATCH {pattern} WHERE x.{OWNED} AND x.{name} IS NOT NULL SET x.my_{name} = x.{name} REMOVE x.{name}"
