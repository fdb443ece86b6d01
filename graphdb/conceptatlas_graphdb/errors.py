"""What the graph back ends raise. Each message is fit to show to a user, and none holds a password."""


class GraphError(Exception):
    """The base of them all."""


class TableError(GraphError, ValueError):
    """Tables that break the schema."""


class QueryError(GraphError, ValueError):
    """A wrong query. `line` and `column` count from 1, and are None where the place is not known."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class QueryRefusedError(QueryError):
    """A query that would write, touch a file or the network, or run several statements."""


class QueryLimitError(QueryError):
    """A query that was stopped at its time, row or memory limit."""


class GraphFileError(GraphError):
    """The embedded graph's file is missing, damaged or cannot be written."""


class GraphUnavailableError(GraphError):
    """The server cannot be reached, or went away."""


class GraphAuthError(GraphUnavailableError):
    """The server refused the user name or password."""


class GraphConflictError(GraphError):
    """The database holds another atlas, or another publish has taken over."""
