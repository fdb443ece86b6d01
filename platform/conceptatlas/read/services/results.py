"""The account that `enrich` gives of itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Enrichment:
    """What `enrich` did."""

    service: str
    requests: int
    # The atlas's papers: found now, found by an earlier run, and not found for sure.
    found: int
    earlier: int
    not_found: int
    # Of those found now: the service has none, or their publisher withholds them.
    without_references: int
    # What was filled in.
    references: int
    citation_counts: int
    abstracts: int
    dois: int
    changed: int
    added: int
    documents: int  # in the atlas afterwards
