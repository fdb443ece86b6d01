"""The embedded graph's file, loaded whole."""

from functools import partial

from conceptatlas.analyse.corpus.graph_view import GraphView
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.graph_access import GRAPH_FILE, graph_errors
from conceptatlas_graphdb.embedded.graph import write_embedded


def run(inputs: Inputs, settings: Settings) -> Outputs:
    return {GRAPH_FILE: graph_errors()(partial(write_embedded, graph=GraphView.of(inputs).parts()))}
