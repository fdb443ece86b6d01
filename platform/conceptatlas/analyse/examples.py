"""The demo's papers in an atlas, which must never mix unasked with the user's own."""

import json
from collections.abc import Sequence
from pathlib import Path

from conceptatlas.errors import InputError
from conceptatlas.example import EXAMPLES
from conceptatlas.store.generation import Generation, Shard
from conceptatlas.store.shards import live_ids, read_documents


def examples_in(latest: Generation | None) -> set[str]:
    """The ids of the papers that `demo` put there, and that the user has not changed."""
    if latest is None:
        return set()
    # Format 1 did not record them.
    if latest.format == 1 and latest.settings["text_vectors"] is False and _are_examples(latest.shards):
        return {name for shard in latest.shards for name in live_ids(shard)}
    return set(latest.examples)


def refuse_own_papers(folder: Path, others: Sequence[Shard]) -> None:
    if not _are_examples(others):
        raise InputError(f"{folder} holds your own papers. Give the demo another folder: --atlas demo-atlas.")


def _are_examples(shards: Sequence[Shard]) -> bool:
    """By their summaries too, since the real papers have the same ids."""
    papers = (json.loads(line) for file in EXAMPLES for line in file.read_bytes().splitlines())
    summaries = {paper["id"]: paper["abstract"] for paper in papers}
    return all(
        summaries.get(each.id) == each.abstract for shard in shards for each in read_documents([shard])
    )
