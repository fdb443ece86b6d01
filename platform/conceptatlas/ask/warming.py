"""Keeps a server's snapshot ready: loads each new generation before it is asked for, and frees the last."""

import contextlib
import logging
import time
import weakref

from conceptatlas.analyse.runners.memory import release_memory
from conceptatlas.ask.browse import suggestions, summary, topics
from conceptatlas.errors import AtlasError
from conceptatlas.store.snapshot import Snapshot, Snapshots

log = logging.getLogger("conceptatlas")

LOOK_EVERY_SECONDS = 1.0


def keep_warm(snapshots: Snapshots) -> None:
    """It never returns, so give it a daemon thread."""
    warmed: weakref.WeakSet[Snapshot] = weakref.WeakSet()
    complaint = ""
    while True:
        try:
            if warmed or snapshots.folder.is_built():  # A server may be waiting for its first papers.
                _tend(snapshots.current(), warmed)
            complaint = ""
        except AtlasError as error:
            if str(error) != complaint:
                log.warning(complaint := str(error))
        time.sleep(LOOK_EVERY_SECONDS)


def _tend(snapshot: Snapshot, warmed: "weakref.WeakSet[Snapshot]") -> None:
    if any(each is not snapshot for each in warmed):  # A slow request may hold an old one for a while.
        release_memory()
    if snapshot not in warmed:
        _warm(snapshot)
        release_memory()
        warmed.add(snapshot)


def _warm(snapshot: Snapshot) -> None:
    from conceptatlas.ask.overview.overview import for_home
    from conceptatlas.ask.reading_lists.planning import reading_list
    from conceptatlas.ask.search.searching import search

    snapshot.load(summary.contents)
    for topic in list(snapshot.load(topics.topics_by_id).values())[:1]:
        with contextlib.suppress(LookupError, ValueError):
            search(snapshot, topic.name)
            reading_list(snapshot, topic.name)
    snapshot.load(suggestions.name_indexes)
    snapshot.load(topics.field_map)
    snapshot.load(for_home)
