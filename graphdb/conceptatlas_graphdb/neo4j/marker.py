"""The atlas's bookkeeping in Neo4j: one marker node with no edges, and one flag on what the atlas wrote."""

from dataclasses import dataclass, field

MARKER_LABEL = "_Atlas"
# True on each node and edge that the atlas wrote. Whatever lacks it is the user's.
OWNED = "_atlas"
# Of the schema. The marker of format 1 names none.
FORMAT = 2

MATCH_MARKER = f"MATCH (m:{MARKER_LABEL} {{id: 'marker'}})"
# Setting a property takes the node's lock, and only what is read after that is current.
LOCK_MARKER = f"{MATCH_MARKER} SET m.id = 'marker' WITH m"
READ_MARKER = (
    f"{MATCH_MARKER} RETURN m.atlas, m.generation, m.publishing IS NOT NULL, m.publisher, m.whole IS NOT NULL"
)


@dataclass(frozen=True)
class Marker:
    atlas_id: str
    # The last generation that was published to its end. None until the first one is.
    generation: str | None
    # A publish is running or was cut off, so a reader may see parts of two generations.
    unfinished: bool
    # Names the last publish that began, so that a reader can tell that none ran between two looks.
    publisher: str | None = field(default=None, compare=False)
    # That publish is one transaction, which has been applied or has not.
    is_atomic: bool = field(default=False, compare=False)

    @property
    def holds(self) -> str | None:
        """The generation that a writer will find there, if that can be told."""
        return self.generation if self.is_atomic or not self.unfinished else None
