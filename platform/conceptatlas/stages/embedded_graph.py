"""The embedded graph's file."""

from functools import partial

from conceptatlas.graph_access import GRAPH_FILE, graph_errors
from conceptatlas.pipeline.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas_graphdb.embedded import write_embedded


def run(inputs: Inputs, settings: Settings) -> Outputs:
    write = partial(write_embedded, tables=inputs.one("graph_tables").tables(), in_order=settings["in_order"])
    return {GRAPH_FILE: graph_errors()(write)}
