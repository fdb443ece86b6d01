"""The rows of a query, as a file."""

import json
from typing import Any

from conceptatlas.ask.browse.console import CypherResult
from conceptatlas.show.escaping.spreadsheet import csv_text


def as_csv(result: CypherResult) -> str:
    def cell(value: Any) -> Any:
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list | dict | bool) else value

    return csv_text(result.columns, ([cell(row[name]) for name in result.columns] for row in result.rows))
