"""The graph's schema, declared once. The DDL, the loaders and docs/schema.md are made from it.

To add a property, add one `Property` line. It follows section 3 of Gordon et al. (2016): their "concept"
is our `Topic`, and our `Concept` is the finer unit that a concept map selects.
"""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["string", "integer", "float", "boolean", "strings"]


@dataclass(frozen=True)
class Property:
    name: str
    kind: Kind
    meaning: str
    # Neo4j indexes it. An indexed value holds at most 8,167 bytes, so never index free text.
    indexed: bool = False


@dataclass(frozen=True)
class NodeType:
    label: str
    meaning: str
    properties: tuple[Property, ...]


@dataclass(frozen=True)
class EdgeType:
    name: str
    # The pairs of labels that it may join, as (source, target).
    ends: tuple[tuple[str, str], ...]
    meaning: str
    properties: tuple[Property, ...] = ()
    # The property that tells parallel edges apart. Without one, two nodes share at most one such edge.
    parallel_by: str | None = None


@dataclass(frozen=True)
class EdgeTable:
    """The edges of one type between one pair of labels, and their key in `GraphTables`."""

    key: str
    type: EdgeType
    source: str
    target: str

    @property
    def identity(self) -> tuple[str, ...]:
        return ("source", "target", *([self.type.parallel_by] if self.type.parallel_by else []))


_LEVEL = Property("level", "float", "from 0 (basic) to 1 (advanced)")
_WEIGHT = Property("weight", "float", "its strength, in (0, 1]")
_METHOD = Property("method", "string", "the method that found it")
_SUMMED = (_WEIGHT, Property("documents", "integer", "the number of papers whose maps say so"))
_PEERS = (("Concept", "Concept"), ("Topic", "Topic"))

NODE_TYPES = (
    NodeType(
        "Document",
        "A paper, or a section of a book.",
        (
            Property("id", "string", "the id that its source gave it, such as `N19-1423`"),
            Property("title", "string", "its title"),
            Property("abstract", "string", "its abstract"),
            Property("year", "integer", "the year it was published", indexed=True),
            Property("url", "string", "where to read it"),
            Property("doi", "string", "its DOI"),
            Property("language", "string", "its language, as an ISO 639-1 code"),
            Property("label", "string", "the class that its source gave it"),
            Property("keywords", "strings", "its authors' keywords"),
            Property(
                "citation_count",
                "integer",
                "how often it is cited: by its source's count, or by this atlas's if that is greater",
            ),
            Property(
                "role", "string", "the kind of paper, such as `survey`; `lesson` for a section of a book"
            ),
            Property("book", "string", "a lesson's book"),
            Property("position", "integer", "a lesson's place in its book, from 1"),
            Property("retracted", "boolean", "whether it was retracted"),
            _LEVEL,
        ),
    ),
    NodeType(
        "Work",
        "Something that papers here cite, and that the atlas does not hold. Once added, it is a `Document`.",
        (
            Property("id", "string", "its DOI or a service's id for it, or else one made from its title"),
            Property("title", "string", "its title"),
            Property("year", "integer", "the year it was published"),
            Property("authors", "strings", "its authors, as far as the references name them"),
            Property("doi", "string", "its DOI"),
            Property("url", "string", "where to read it"),
        ),
    ),
    NodeType(
        "Concept",
        "An idea that papers name: a method, task, model or data set.",
        (
            Property("id", "string", "made from the normalised name, so it survives a rebuild"),
            Property("name", "string", "its usual spelling", indexed=True),
            Property("aliases", "strings", "its other spellings and acronyms"),
            Property("documents", "integer", "the number of concept maps that hold it"),
            Property("uses", "integer", "the number of papers whose text uses the term"),
            Property("first_year", "integer", "the year it first appears"),
            Property(
                "kind",
                "string",
                "`task` (a problem or a thing studied), `method`, `data`, `metric` or `other`",
            ),
            Property("definition", "string", "a sentence of the corpus that says what it is"),
            Property("defined_in", "string", "the id of the document that holds that sentence"),
            _LEVEL,
        ),
    ),
    NodeType(
        "Topic",
        "A subject of the corpus, found by the topic model.",
        (
            Property("id", "string", "such as `t12`; it stays with the topic across builds"),
            Property("name", "string", "a readable name"),
            Property("phrases", "strings", "its likeliest phrases, the most telling first"),
            Property("coherence", "float", "how well those phrases belong together"),
            _LEVEL,
        ),
    ),
    NodeType(
        "Author",
        "A person who wrote papers.",
        (
            Property("id", "string", "the source's id for the person, or one made from the name"),
            Property("name", "string", "the person's name", indexed=True),
        ),
    ),
    NodeType(
        "Venue",
        "A conference series, workshop or journal.",
        (
            Property("id", "string", "made from the name"),
            Property("name", "string", "its name"),
        ),
    ),
)

EDGE_TYPES = (
    EdgeType(
        "MENTIONS",
        (("Document", "Concept"),),
        "The concept is a node of the document's concept map.",
        (_WEIGHT, Property("rank", "integer", "its place in the map, best first")),
    ),
    EdgeType(
        "LINKED",
        (("Concept", "Concept"),),
        "A link of one document's concept map.",
        (
            _WEIGHT,
            Property("document", "string", "the id of the document whose map holds it"),
            Property("sentence", "integer", "the number of the sentence behind it"),
            Property("phrase", "string", "the words that join the two concepts there"),
            Property(
                "relation",
                "string",
                "`used_for`, `kind_of`, `part_of`, `compared_with` or `evaluates`; null where the text does not say",
            ),
        ),
        parallel_by="document",
    ),
    EdgeType(
        "INTRODUCES",
        (("Document", "Concept"),),
        "The paper named the idea or made it known.",
        (_WEIGHT,),
    ),
    EdgeType(
        "TEACHES",
        (("Document", "Concept"),),
        "The concept can be learned from this lesson, survey or tutorial.",
        (_WEIGHT,),
    ),
    EdgeType("USED_FOR", (("Concept", "Concept"),), "Papers use the first for the second.", _SUMMED),
    EdgeType(
        "EVALUATES",
        (("Concept", "Concept"),),
        "Papers evaluate the second by this metric, or on this data.",
        _SUMMED,
    ),
    EdgeType("COVERS", (("Document", "Topic"),), "The weight is the topic's share of the paper.", (_WEIGHT,)),
    EdgeType("INCLUDES", (("Topic", "Concept"),), "The concept is a feature of the topic.", (_WEIGHT,)),
    EdgeType(
        "DEPENDS_ON",
        _PEERS,
        "`(a)-[:DEPENDS_ON]->(b)` means: learn `b` before `a`. It has no cycle.",
        (_WEIGHT, _METHOD, Property("reason", "string", "the evidence, in words")),
    ),
    EdgeType(
        "CANDIDATE_DEPENDENCY",
        _PEERS,
        "What each method and baseline proposes for `DEPENDS_ON`, for comparing them.",
        (_WEIGHT, _METHOD),
        parallel_by="method",
    ),
    EdgeType("SIMILAR_TO", _PEERS, "The two are alike in meaning.", (_WEIGHT,)),
    EdgeType("CORRELATED_WITH", _PEERS, "The two tend to appear in the same papers.", (_WEIGHT,)),
    EdgeType("NARROWER_THAN", _PEERS, "The first is a kind or part of the second.", (_WEIGHT,)),
    EdgeType("CITES", (("Document", "Document"), ("Document", "Work")), "The first cites the second."),
    EdgeType(
        "WRITTEN_BY",
        (("Document", "Author"),),
        "The person is an author of the paper.",
        (Property("position", "integer", "the place in the list of authors"),),
    ),
    EdgeType(
        "PUBLISHED_IN",
        (("Document", "Venue"),),
        "The paper appeared there.",
        (
            Property(
                "position", "integer", "1 for its own venue, and on from 2 for a joint conference's others"
            ),
        ),
    ),
)


def _edge_tables() -> dict[str, EdgeTable]:
    tables = {}
    for edge in EDGE_TYPES:
        for source, target in edge.ends:
            is_plain = edge.ends != _PEERS and (source, target) == edge.ends[0]
            key = edge.name if is_plain else f"{edge.name}.{target}"
            tables[key] = EdgeTable(key, edge, source, target)
    return tables


NODES = {node.label: node for node in NODE_TYPES}
EDGES = {edge.name: edge for edge in EDGE_TYPES}
EDGE_TABLES = _edge_tables()
