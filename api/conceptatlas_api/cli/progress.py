"""Progress on standard error: bars on a terminal, and a line for each stage in a log."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

LABELS = {
    "searching": "Searching",
    "asking_by_id": "Asking by id",
    "asking_by_title": "Asking by title",
    "asking_for_references": "Asking for references",
    "asking_for_works": "Naming cited works",
    "reading": "Reading files",
    "parses": "Finding phrases",
    "words": "Counting words",
    "identities": "Indexing papers",
    "references": "Reading references",
    "tracked_phrases": "Gathering phrases",
    "tallies": "Counting phrases",
    "lexicon": "Merging spellings",
    "mentions": "Locating concepts",
    "topic_model": "Fitting topics",
    "word_vectors": "Word vectors",
    "mixtures": "Assigning topics",
    "map_model": "Training the map model",
    "maps": "Drawing concept maps",
    "census": "Counting concepts",
    "corpus": "Gathering the corpus",
    "search_index": "Indexing for search",
    "topics": "Naming topics",
    "concept_cues": "Reading for prerequisites",
    "concept_terms": "Measuring terms",
    "concept_pairs": "Finding prerequisites",
    "concept_relations": "Ordering concepts",
    "topic_relations": "Relating topics",
    "paper_notes": "Reading for roles",
    "papers": "Weighing papers",
    "reading_index": "Indexing for reading lists",
    "arrivals": "Joining the new papers",
    "merges": "Merging concepts",
    "recent": "Counting the change",
    "embedded_graph": "Writing the graph",
    "neo4j_publish": "Publishing to Neo4j",
    "text_vectors": "Text vectors",
    "text_index": "Indexing text vectors",
}
LOG_EVERY_SECONDS = 15


@contextlib.contextmanager
def shown_progress() -> Iterator[Callable[[str, int, int], None]]:
    if not sys.stderr.isatty():
        yield _Log().report
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (bars.TextColumn("{task.description}"), bars.BarColumn(), bars.TaskProgressColumn())
    with bars.Progress(
        *columns, bars.TimeElapsedColumn(), console=Console(stderr=True), transient=True
    ) as display:
        tasks: dict[str, bars.TaskID] = {}

        def report(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                tasks[stage] = display.add_task(LABELS[stage], total=None)
            if done or total > 1:  # A single task has no share to show, so its bar pulses.
                display.update(tasks[stage], completed=done, total=total)

        yield report


class _Log:
    def __init__(self) -> None:
        self._started = time.monotonic()
        self._last_line: dict[str, float] = {}

    def report(self, stage: str, done: int, total: int) -> None:
        now = time.monotonic()
        if stage not in self._last_line or now - self._last_line[stage] > LOG_EVERY_SECONDS:
            self._last_line[stage] = now
            count = f" {done:,}/{total:,}" if total > 1 else ""
            print(f"[{now - self._started:4.0f} s] {LABELS[stage]}{count}", file=sys.stderr, flush=True)
