"""The embedded graph where no stage makes it: after a small change, and for a question on an atlas built for Neo4j.

Every question imports this module, so it loads the writers only when it has work.
"""

import logging
from functools import partial

from conceptatlas.errors import StoreError
from conceptatlas.store.artifact import Artifact, Linked, write_artifact
from conceptatlas.store.folder import GRAPH_LOCK, AtlasFolder
from conceptatlas.store.generation import Generation
from conceptatlas.store.graph_access import (
    GRAPH_FILE,
    LOG_FILE,
    check_is_current,
    embedded_artifact,
    embedded_file,
    graph_errors,
)

log = logging.getLogger("conceptatlas")


def logged_change(folder: AtlasFolder, generation: Generation) -> Artifact | None:
    """A kept generation's file, with a log that leads to this one. None where the graph must be loaded whole."""
    from conceptatlas.analyse.corpus.graph_changes import changes_between
    from conceptatlas.analyse.corpus.graph_view import GraphView
    from conceptatlas_graphdb.embedded.writer import fits_in_log, write_log

    for kept in folder.kept_generations():
        if earlier := embedded_artifact(folder, kept):
            changes = changes_between(GraphView(kept.artifacts), GraphView(generation.artifacts))
            if changes is None or len(changes["Document"].removed):  # A log would keep their text.
                continue
            try:
                if fits_in_log(path := embedded_file(earlier), changes):
                    write = graph_errors()(partial(write_log, earlier=path, changes=changes))
                    return write_artifact(
                        folder.path, generation.spare_graph, {GRAPH_FILE: Linked(earlier), LOG_FILE: write}
                    )
            except (
                StoreError,
                OSError,
            ) as error:  # The file is damaged, or Windows's readers have locked it.
                log.debug(error)
    return None


def embedded_on_demand(folder: AtlasFolder, generation: Generation) -> Artifact:
    """It needs no writer's lock, so it waits for no build or publish."""
    from conceptatlas.analyse.corpus import embedded_graph
    from conceptatlas.analyse.task import Inputs

    with folder.holding(GRAPH_LOCK):
        if made := embedded_artifact(folder, generation):
            return made
        check_is_current(folder, generation)
        if made := logged_change(folder, generation):
            return made
        log.info("This atlas's graph was written only to Neo4j. Writing the embedded one too, once.")
        inputs = Inputs({name: [artifact] for name, artifact in generation.artifacts.items()})
        return write_artifact(folder.path, generation.spare_graph, embedded_graph.run(inputs, {}))
