"""From a query's text to the rows that `graph.py` describes."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from conceptatlas_graphdb.embedded.cypher.clauses import translate, translate_inner
from conceptatlas_graphdb.embedded.cypher.comparing import ELEMENTS, Node, Path, UnfitValueError
from conceptatlas_graphdb.embedded.cypher.frames import Frame, values_of
from conceptatlas_graphdb.embedded.cypher.parsing import parse
from conceptatlas_graphdb.embedded.cypher.scope import Scope
from conceptatlas_graphdb.embedded.cypher.store import Store, names_of
from conceptatlas_graphdb.graph import Limits, Parameters, QueryResult, Row
from conceptatlas_graphdb.guard import rules as guard
from conceptatlas_graphdb.guard.query_text import QueryText
from conceptatlas_graphdb.values import json_scalar

# Few enough that a result past its limits is soon stopped.
_ROWS_AT_A_TIME = 1024


def answer(store: Store, query: QueryText, parameters: Parameters, limits: Limits | None) -> QueryResult:
    scope = Scope(query, parameters, store, translate_inner)
    try:
        with np.errstate(all="ignore"):
            statement = parse(query)
            plan = translate(statement.parts[-1], scope)
            if statement.find("explain"):
                return QueryResult(["plan"], [{"plan": "\n".join(scope.account)}], [])
            columns = list(plan.variables)
            rows, truncated = guard.take_rows(_rows(store, plan.run(Frame.starting(1, {})), columns), limits)
    except UnfitValueError as error:
        raise query.error(str(error), None) from None
    except RecursionError:
        raise query.error("It nests too deep. Compute its parts in a WITH.", None) from None
    except MemoryError:
        raise guard.out_of_memory() from None
    return QueryResult(columns, rows, [], truncated)


def _rows(store: Store, frames: Iterable[Frame], columns: list[str]) -> Iterator[Row]:
    for frame in frames:
        for start in range(0, len(frame), _ROWS_AT_A_TIME):
            blanks: list[tuple[int, Row]] = []
            values = [
                [
                    _plain(value, blanks)
                    for value in values_of(frame.columns[name][start : start + _ROWS_AT_A_TIME])
                ]
                for name in columns
            ]
            _fill_in(store, blanks)
            yield from (dict(zip(columns, row, strict=True)) for row in zip(*values, strict=True))


def _plain(value: Any, blanks: list[tuple[int, Row]]) -> Any:
    """A node or a relationship is left blank, so that all of them can be read at once."""
    kind = type(value)
    if kind in ELEMENTS:
        blanks.append((value, {}))
        return blanks[-1][1]
    if kind is list or kind is tuple:
        return [_plain(item, blanks) for item in value]
    if kind is dict:
        return {key: _plain(item, blanks) for key, item in value.items()}
    if kind is Path:
        return {"_nodes": _plain(value.nodes, blanks), "_relationships": _plain(value.relationships, blanks)}
    return json_scalar(value)


def _fill_in(store: Store, blanks: list[tuple[int, Row]]) -> None:
    for are_nodes in (True, False):
        chosen = [(element, blank) for element, blank in blanks if (type(element) is Node) == are_nodes]
        elements = np.array([element for element, _ in chosen], np.int64)
        fields: dict[str, Iterable[Any]] = {"_label" if are_nodes else "_type": names_of(elements)}
        for side in () if are_nodes else ("_source", "_target"):
            ends = store.end(elements, target=side == "_target")
            pairs = zip(names_of(ends), store.property(ends, "id"), strict=True)
            fields[side] = [{"_label": label, "id": node_id} for label, node_id in pairs]
        for (_, blank), stored, *own in zip(
            chosen, store.properties(elements), *fields.values(), strict=True
        ):
            blank.update(zip(fields, own, strict=True))
            blank.update(
                (name, json_scalar(value) if type(value) is float else value)
                for name, value in stored.items()
            )
