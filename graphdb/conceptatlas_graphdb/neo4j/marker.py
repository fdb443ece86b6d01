"""The atlas's bookkeeping in Neo4j: one marker node with no edges, and one flag on what the atlas wrote."""

from dataclasses import dataclass, field

MARKER_LABEL = "_Atlas"
# True on each node and edge that the atlas wrote. Whatever lacks it is the user's.
OWNED = "_atlas"
# Of the schema. The marker of format 1 names none.
FORMAT = 2

MATCH_MARKER = f"MATCH (m:{MARKER_LABEL} {{id: 'marker'}})"
READ_MARKER = f"{MATCH_MARKER} RETURN m.atlas, m.generation, m.publishing IS NOT NULL, m.publisher"


@dataclass(frozen=True)
class Marker:
    atlas_id: str
    # The last generation that was published to its end. None until the first one is.
    generation: str | None
    # A publish is running or was cut off, so the database may hold parts of two generations.
    unfinished: bool
    # Names the last publish that began, so that a reader can tell that none ran between two looks.
    publisher: str | None = field(default=None, compare=False)
