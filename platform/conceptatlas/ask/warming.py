"""Keeps a server's snapshot ready: loads each new generation before it is asked for, and frees the last."""

import contextlib
import logging
import math
import time
import weakref

from conceptatlas.analyse.runners.memory import release_memory
from conceptatlas.ask.browse import suggestions, summary, topics
from conceptatlas.ask.overview.overview import for_home
from conceptatlas.ask.reading_lists.planning import reading_list
from conceptatlas.ask.search.searching import search
from conceptatlas.errors import AtlasError
from conceptatlas.store.snapshot import Snapshot, Snapshots

log = logging.getLogger("conceptatlas")

LOOK_EVERY_SECONDS = 0.25
# Summaries of the whole atlas wait until changes have paused for this long, unless someone asks for them.
SETTLED_SECONDS = 30


def keep_warm(snapshots: Snapshots) -> None:
    """It never returns, so give it a daemon thread."""
    # When each is due for its summaries, while it lives. The first is due at once.
    due: weakref.WeakKeyDictionary[Snapshot, float] = weakref.WeakKeyDictionary()
    complaint = ""
    while True:
        try:
            if due or snapshots.folder.is_built():  # A server may be waiting for its first papers.
                snapshots.persist(lambda: _tend(snapshots.current(), due))
            if len(due) > 1:  # A slow request holds the last.
                time.sleep(2)
            complaint = ""
        except AtlasError as error:
            if str(error) != complaint:
                log.warning(complaint := str(error))
        time.sleep(LOOK_EVERY_SECONDS)


def _tend(snapshot: Snapshot, due: "weakref.WeakKeyDictionary[Snapshot, float]") -> None:
    if snapshot not in due:
        wait = SETTLED_SECONDS if due else 0
        _warm(snapshot)
        due[snapshot] = time.monotonic() + wait
    elif time.monotonic() > due[snapshot]:
        due[snapshot] = math.inf
        snapshot.load(summary.contents)
        snapshot.load(topics.field_map)
        snapshot.load(for_home)
    elif len(due) == 1:
        return
    release_memory()  # A snapshot and its indexes refer to each other, so only a collection frees them.


def _warm(snapshot: Snapshot) -> None:
    for topic in list(snapshot.load(topics.topics_by_id).values())[:1]:
        with contextlib.suppress(LookupError, ValueError):
            search(snapshot, topic.name)
            reading_list(snapshot, topic.name)
    snapshot.load(suggestions.name_indexes)
