"""What the routes of one worker process share."""

import threading
from contextlib import nullcontext

from conceptatlas.analyse.embedded_file import embedded_on_demand
from conceptatlas.analyse.jobs.queue import JobQueue
from conceptatlas.store.snapshot import Snapshots
from conceptatlas_api.http.settings import CYPHER_THREADS, ServerSettings
from conceptatlas_api.http.turns import Turns


class Context:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings = settings
        self.snapshots = Snapshots(settings.atlas, settings.graph, embedded_on_demand)
        # Else a missing folder is a loss, and no call for a first atlas.
        self.began_empty = not self.snapshots.folder.is_built()
        self.jobs = JobQueue(self.snapshots.folder.path, settings.graph, settings.broker)
        self.cypher_turns = threading.BoundedSemaphore(CYPHER_THREADS)
        # While one request waits for Neo4j, another may as well compute.
        self.turn = nullcontext if settings.graph else Turns().taking
