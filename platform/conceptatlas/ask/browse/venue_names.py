"""What a venue's acronym stands for, from the titles of its volumes."""

import re
from collections import Counter, defaultdict

from conceptatlas.store.snapshot import Snapshot

# A venue that gathers many workshops has no name but its own.
_LEAST_SHARE = 0.25
_COUNT = (
    r"\d+(?:st|nd|rd|th)|(?:19|20)\d\d|(?:(?:twen|thir|for|fif|six)ty[- ])?"
    r"(?:first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf|\w+teen|\w+tie)th)"
)
# What tells one volume from the next: "Proceedings of the 57th ... (Volume 1: Long Papers)".
_OF_ONE_VOLUME = re.compile(
    rf"^.*?proceedings of (?:the )?|\b(?:{_COUNT})\b|\s*\(.*|[,:]? (?:volume|vol\.|issue) .*|: .*",
    re.IGNORECASE,
)


def series_of(volume_title: str) -> str:
    return " ".join(_OF_ONE_VOLUME.sub(" ", volume_title).split()).strip(" ,.-–")


def full_names(snapshot: Snapshot) -> dict[str, str]:
    """By a venue's name: the commonest title of its papers' volumes. Use it through `snapshot.load`."""
    papers = snapshot.corpus.table("documents", ["venue", "booktitle"])
    volumes = papers.group_by(["venue", "booktitle"], use_threads=False).aggregate([([], "count_all")])
    series: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for volume in volumes.to_pylist():
        if volume["venue"] and (name := series_of(volume["booktitle"] or "")):
            series[volume["venue"]][name] += volume["count_all"]
    return {
        venue: name
        for venue, names in series.items()
        for name, count in names.most_common(1)
        if len(name) > len(venue) and count >= _LEAST_SHARE * names.total()
    }
