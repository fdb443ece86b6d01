"""The graph's nodes and edges, as the tables that either back end loads."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.people import commonest_spellings, slug
from conceptatlas.analyse.corpus.joining.rows import first_of_each, with_places
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas_graphdb.schema import EDGE_TABLES
from conceptatlas_graphdb.tables import conform

FEATURES_PUBLISHED = 20
RELATIONS = {
    "DEPENDS_ON": "depends_on",
    "CANDIDATE_DEPENDENCY": "candidates",
    "SIMILAR_TO": "similar_to",
    "CORRELATED_WITH": "correlated_with",
    "NARROWER_THAN": "narrower_than",
}


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    nodes = _nodes(corpus, inputs)
    nodes["Venue"], published_in = _venues(corpus)
    tables = {}
    for key, edges in (_edges(corpus, inputs) | {"PUBLISHED_IN": published_in}).items():
        ends = EDGE_TABLES[key]
        source, target, *properties = edges.columns
        ids = [nodes[ends.source]["id"].take(source), nodes[ends.target]["id"].take(target)]
        tables[key] = pa.table([*ids, *properties], names=["source", "target", *edges.column_names[2:]])
    nodes["Concept"] = nodes["Concept"].filter(corpus.column("concepts", "listed"))
    # A removal can leave a topic with no paper. It stays in the model, for papers that come later.
    in_use = pc.greater(inputs.one("topics").table("topics", ["documents"])["documents"], 0)
    tables = _without_topics(tables, nodes["Topic"]["id"].filter(pc.invert(in_use)).combine_chunks())
    nodes["Topic"] = nodes["Topic"].filter(in_use)
    return {f"{key}.parquet": table for key, table in conform(nodes | tables).items()}


def _nodes(corpus: Corpus, inputs: Inputs) -> dict[str, pa.Table]:
    documents = {
        name: corpus.column("documents", name) for name in ("id", "year", "keywords", "position", "retracted")
    }
    documents |= {
        name: _null_if_empty(corpus.column("documents", name))
        for name in ("url", "doi", "language", "label", "book")
    }
    documents |= {
        "title": corpus.column("documents", "title"),
        "citation_count": corpus.column("documents", "times_cited"),
        "abstract": _null_if_empty(corpus.column("texts", "abstract")),
        "role": inputs.one("papers").table("documents", ["role"])["role"],
        "level": inputs.one("concept_relations").table("document_levels")["level"],
    }
    works = {name: corpus.column("works", name) for name in ("id", "year", "authors")}
    works |= {name: _null_if_empty(corpus.column("works", name)) for name in ("title", "doi", "url")}
    concepts = corpus.table(
        "concepts", ["id", "name", "aliases", "documents", "uses", "first_year", "kind", "definition"]
    )
    concepts = concepts.append_column(
        "defined_in", documents["id"].take(corpus.column("concepts", "defined_in"))
    )
    topics = inputs.one("topics").table("topics", ["id", "name", "phrases", "coherence"])
    return {
        "Document": pa.table(documents),
        "Work": pa.table(works),
        "Concept": concepts.append_column("level", inputs.one("concept_relations").table("levels")["level"]),
        "Topic": topics.append_column("level", inputs.one("topic_relations").table("levels")["level"]),
        "Author": corpus.table("authors"),
    }


def _edges(corpus: Corpus, inputs: Inputs) -> dict[str, pa.Table]:
    """In each, the first two columns are the rows of the source and the target."""
    links = corpus.table("map_links", ["source", "target", "weight", "sentence", "phrase", "relation"])
    linked_in = corpus.column("documents", "id").take(corpus.column("map_links", "document"))
    features = inputs.one("topics").table("features")
    topic = features["topic"].to_numpy()
    features = features.filter(np.arange(len(topic)) - np.searchsorted(topic, topic) < FEATURES_PUBLISHED)
    edges = {
        "MENTIONS": corpus.table("map_concepts"),
        "LINKED": links.append_column("document", linked_in),
        "USED_FOR": _summed(links, "used_for"),
        "EVALUATES": _summed(links, "evaluates"),
        "INTRODUCES": inputs.one("papers").table("introduces", ["document", "concept", "weight"]),
        "TEACHES": inputs.one("papers").table("teaches"),
        "COVERS": corpus.table("mixtures"),
        "INCLUDES": features.set_column(
            2, "weight", [np.maximum(features["weight"].to_numpy().round(4), 1e-4)]
        ),
        "CITES": corpus.table("citations"),
        "CITES.Work": corpus.table("work_citations"),
        "WRITTEN_BY": corpus.table("authorships"),
    }
    for label, stage in (("Concept", "concept_relations"), ("Topic", "topic_relations")):
        for edge_type, name in RELATIONS.items():
            key = f"{edge_type}.{label}"
            properties = [each.name for each in EDGE_TABLES[key].type.properties]
            edges[key] = inputs.one(stage).table(name, ["source", "target", *properties])
    return edges


def _summed(links: pa.Table, relation: str) -> pa.Table:
    """One paper's word weighs a half, and more papers bring the weight towards 1."""
    said = links.filter(pc.field("relation") == relation).group_by(["source", "target"], use_threads=False)
    counted = said.aggregate([([], "count_all")])
    papers = counted["count_all"].to_numpy()
    weights = (papers / (papers + 1)).round(3)
    return pa.table(
        {"source": counted["source"], "target": counted["target"], "weight": weights, "documents": papers}
    )


def _venues(corpus: Corpus) -> tuple[pa.Table, pa.Table]:
    first, others = corpus.column("documents", "venue"), corpus.column("documents", "other_venues")
    names = pa.concat_arrays([first, others.flatten()])
    documents = np.concatenate([np.arange(len(first)), pc.list_parent_indices(others).to_numpy()])
    encoded = names.dictionary_encode()
    slugs = [slug(name) if name else None for name in encoded.dictionary.to_pylist()]
    ids = pa.array(slugs, pa.string()).take(encoded.indices)
    venues = commonest_spellings(ids.drop_null(), names.filter(ids.is_valid()))
    rows = pc.index_in(ids, value_set=venues["id"].combine_chunks())
    edges = pa.table({"document": documents, "venue": rows}).drop_null()
    return venues, with_places(first_of_each(edges, ("document", "venue")).sort_by("document"), "position")


def _without_topics(tables: dict[str, pa.Table], unused: pa.Array) -> dict[str, pa.Table]:
    for key, table in tables.items():
        for end in ("source", "target"):
            if len(unused) and getattr(EDGE_TABLES[key], end) == "Topic":
                tables[key] = table = table.filter(pc.invert(pc.is_in(table[end], value_set=unused)))
    return tables


def _null_if_empty(texts: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(texts, ""), None, texts)
