"""Which stage reads what, and in which order. Stages in one step run side by side."""

from conceptatlas.errors import InputError
from conceptatlas.store.generation import GRAPH_SOURCES

# A stage that runs once for each shard, and its inputs: the shard's own artifacts, and models.
PER_SHARD = {
    "parses": ("documents",),
    "words": ("documents",),
    "identities": ("documents",),
    "references": ("documents",),
    "tallies": ("documents", "parses", "tracked_phrases"),
    "mentions": ("documents", "parses", "lexicon"),
    "mixtures": ("documents", "parses", "mentions", "topic_model"),
    "maps": ("documents", "parses", "mentions", "lexicon", "word_vectors", "map_model"),
    "text_vectors": ("documents",),
    "census": ("documents", "parses", "mentions", "maps"),
}
# The rest run once. Of a per-shard stage they get every shard's artifact. `*_file` is a user's file.
MODELS = {
    "tracked_phrases": ("documents", "parses"),
    "lexicon": ("documents", "parses", "tracked_phrases", "tallies"),
    "topic_model": ("documents", "parses", "mentions"),
    "word_vectors": ("documents", "parses", "word_vectors_file"),
    "map_model": ("documents", "parses", "mentions", "mixtures", "lexicon", "word_vectors"),
}
WHOLE_CORPUS = {
    "corpus": (
        *("documents", "identities", "references", "parses", "mentions", "mixtures", "maps"),
        *("census", "lexicon", "topic_model"),
    ),
    "topics": ("corpus", "topic_model"),
    "search_index": ("corpus", "words"),
    "concept_terms": ("corpus", "concept_cues"),
    "concept_relations": ("corpus", "concept_terms", "concept_pairs"),
    "topic_relations": ("corpus", "topics", "concept_relations", "traces_file"),
    "papers": ("corpus", "paper_notes"),
    "reading_index": ("corpus", "papers", "paper_notes"),
    "embedded_graph": GRAPH_SOURCES,
    "text_index": ("corpus", "search_index", "text_vectors"),
    "neo4j_publish": (),
    # Of the shards, it gets only those that came after the last refresh.
    "arrivals": (
        *("identities", "references"),
        *("documents", "parses", "words", "mentions", "mixtures", "maps", "text_vectors", "lexicon"),
        *("corpus", "search_index", "concept_relations", "papers", "reading_index", "text_index"),
    ),
    "merges": ("arrivals", "corpus", "search_index", "papers", "reading_index"),
    "recent": ("arrivals", "merges", "corpus", "topics", "concept_relations"),
}
# These run once for each block. Their settings say which `block` of how many `blocks`, a number that follows the
# corpus's size alone. A later stage gets every block's artifact.
PER_BLOCK: dict[str, tuple[str, ...]] = {
    "concept_cues": ("corpus",),
    "paper_notes": ("corpus",),
    "concept_pairs": ("corpus", "concept_terms"),
}
# Each block of concepts reads the whole corpus once, so blocks grow with the root of its size in these units.
DOCUMENTS_PER_BLOCK = 25_000
ONCE = MODELS | WHOLE_CORPUS
# Their settings name the `dropped` documents of each shard that they get.
JOINING = ("census", "corpus", "arrivals")
# The steps that no generation keeps, each with the stage that it leads to. They follow from that one's other inputs,
# so it is found without them.
INTERIM = {"tracked_phrases": "lexicon", "tallies": "lexicon", "census": "corpus"}

LEARN = (
    ("parses",),
    ("tracked_phrases", "word_vectors"),
    ("tallies",),
    ("lexicon", "identities", "references"),
    ("mentions",),
    ("topic_model", "words"),
    ("mixtures",),
    ("map_model",),
    ("maps",),
)
APPLY = (("parses", "words", "identities", "references"), ("mentions",), ("maps", "mixtures"))
REFRESH = (
    ("census",),
    ("corpus",),
    ("search_index", "concept_cues", "paper_notes"),
    ("concept_terms", "papers"),
    ("concept_pairs", "topics"),
    ("concept_relations", "reading_index"),
    ("topic_relations",),
)
REFIT_TOPICS = (("topic_model",), ("mixtures",))
# They lay a small change over the last refresh, and multiply no matrices.
PATCH = ("arrivals", "merges", "recent")
GRAPH = (("embedded_graph",),)
EMBED = (("text_vectors",), ("text_index",))


def module_of(stage: str) -> str:
    for folder, stages in {
        "per_paper": PER_SHARD,
        "models": MODELS,
        "corpus": WHOLE_CORPUS | PER_BLOCK,
    }.items():
        if stage in stages:
            return f"conceptatlas.analyse.{folder}.{stage}"
    raise InputError(f"{stage!r} is not the name of a stage.")
