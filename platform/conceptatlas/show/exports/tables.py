"""One file for each table of the graph: Parquet for programs, and CSV for spreadsheets."""

import csv
from pathlib import Path

import pyarrow.parquet as pq

from conceptatlas.show.escaping.spreadsheet import safe_cell
from conceptatlas.show.exports.selection import Subgraph, rows_of


def write_parquet(graph: Subgraph, folder: Path) -> None:
    for key, table in graph.tables.items():
        pq.write_table(table, folder / f"{key}.parquet", compression="zstd")


def write_csv(graph: Subgraph, folder: Path) -> None:
    for key, table in graph.tables.items():
        # Without a byte-order mark, Excel takes the file for the system's old code page.
        with (folder / f"{key}.csv").open("w", encoding="utf-8-sig", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(table.column_names)
            writer.writerows(map(_cell, row.values()) for row in rows_of(table))


def _cell(value: object) -> object:
    return safe_cell("; ".join(value) if isinstance(value, list) else value)
