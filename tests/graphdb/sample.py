"""A small graph with rows in every table. The catalogue's example parameters refer to it."""

import pyarrow as pa

from conceptatlas_graphdb.schema import EDGE_TABLES
from conceptatlas_graphdb.tables import TABLE_SCHEMAS

ODD_TITLE = "A lone ` on a 12\" label: A\\B, $total, {tax}, O'Neil <b>&\nüber 中文 🙂"

# Each table is its column names and then its rows.
# fmt: off
ROWS = {
    "Document": [
        ("id", "title", "abstract", "year", "url", "language", "keywords", "citation_count", "role", "level"),
        ("ngrams", "Smoothing n-gram models", "Counts.", 1996, "u/1", "en", ["smoothing"], 40, "survey", 0.1),
        ("alignment", "Word alignment models", "Aligning.", 2003, "u/2", "en", [], 30, "research", 0.3),
        ("attention", "Learning to align and translate", "Soft.", 2015, "u/3", "en", [], 90, "research", 0.5),
        ("transformer", "Attention only", "Heads.", 2017, "u/4", "en", ["b", "a"], 120, "research", 0.7),
        ("bert", "Pretraining transformers", "Masks.", 2019, "u/5", "en", [], 150, "research", 0.9),
        ("probing", "What attention heads learn", "", 2019, None, "en", [], 5, "research", 1.0),
        ("odd", ODD_TITLE, "", 2021, None, "de", ['["x"]', "", "a, b"], 0, None, 0.0),
        ("bare", None, None, None, None, None, None, None, None, None),
    ],
    "Work": [
        ("id", "title", "year", "authors", "doi"),
        ("10.1000/memory", "A long memory", 1997, ["Di Author"], "10.1000/memory"), ("W1", None, None, None, None),
    ],
    "Concept": [
        ("id", "name", "aliases", "documents", "uses", "first_year", "level", "kind"),
        ("language-model", "language model", ["LM"], 2, 4, 1996, 0.1, "method"),
        ("word-alignment", "word alignment", [], 2, 2, 2003, 0.2, "metric"),
        ("machine-translation", "machine translation", ["MT"], 3, 3, 2003, 0.25, "task"),
        ("attention", "attention", ["attention mechanism"], 3, 4, 2015, 0.5, "method"),
        ("transformer", "transformer", [], 2, 3, 2017, 0.7, "method"),
        ("bert", "BERT", [], 2, 2, 2019, 0.9, "method"),
        ("merge-step", "`merge` step", None, 1, 1, None, None, "other"),
    ],
    "Topic": [
        ("id", "name", "phrases", "coherence", "level"),
        ("t0", "statistical models", ["language model", "word alignment"], 0.4, 0.1),
        ("t1", "neural translation", ["attention", "machine translation"], 0.6, 0.5),
        ("t2", "pretraining", ["BERT", "transformer"], 0.5, 0.9),
        ("t3", "unused", [], -0.1, 0.0),
    ],
    "Author": [("id", "name"), ("ada", "Ada Author"), ("bo", "Bo O'Author"), ("cy", "Çy Äuthor")],
    "Venue": [("id", "name"), ("acl", "ACL"), ("cl", "CL")],
    "MENTIONS": [
        ("source", "target", "weight", "rank"),
        ("ngrams", "language-model", 1.0, 1),
        ("alignment", "word-alignment", 1.0, 1), ("alignment", "machine-translation", 0.6, 2),
        ("attention", "attention", 1.0, 1), ("attention", "machine-translation", 0.8, 2),
        ("attention", "word-alignment", 0.3, 3),
        ("transformer", "transformer", 1.0, 1), ("transformer", "attention", 0.9, 2),
        ("transformer", "machine-translation", 0.4, 3),
        ("bert", "bert", 1.0, 1), ("bert", "transformer", 0.7, 2), ("bert", "language-model", 0.333333, 3),
        ("probing", "bert", 1.0, 1), ("probing", "attention", 0.9, 2),
        ("odd", "merge-step", 1.0, 1),
    ],
    "LINKED": [
        ("source", "target", "weight", "document", "sentence", "phrase", "relation"),
        ("word-alignment", "machine-translation", 0.9, "alignment", 0, "for", None),
        ("attention", "machine-translation", 0.8, "attention", 1, "improves", "used_for"),
        ("attention", "machine-translation", 0.5, "transformer", 2, "in", "used_for"),
        ("transformer", "attention", 1.0, "transformer", 0, "is built on", None),
        ("bert", "transformer", 0.9, "bert", 1, "is a", "compared_with"),
        ("bert", "language-model", 0.4, "bert", 2, "", "kind_of"),
        ("bert", "attention", 0.7, "probing", None, None, None),
    ],
    "INTRODUCES": [
        ("source", "target", "weight"),
        ("attention", "attention", 0.8), ("transformer", "transformer", 0.9), ("bert", "bert", 1.0),
    ],
    "TEACHES": [("source", "target", "weight"), ("ngrams", "language-model", 0.8)],
    "USED_FOR": [("source", "target", "weight", "documents"), ("attention", "machine-translation", 0.7, 2)],
    "EVALUATES": [("source", "target", "weight", "documents"), ("word-alignment", "machine-translation", 0.2, 1)],
    "COVERS": [
        ("source", "target", "weight"),
        ("ngrams", "t0", 1.0), ("alignment", "t0", 0.75), ("alignment", "t1", 0.25), ("attention", "t1", 1.0),
        ("transformer", "t1", 0.5), ("transformer", "t2", 0.5), ("bert", "t2", 0.875), ("bert", "t0", 0.125),
        ("probing", "t2", 1.0),
    ],
    "INCLUDES": [
        ("source", "target", "weight"),
        ("t0", "language-model", 0.5), ("t0", "word-alignment", 0.4), ("t1", "attention", 0.5),
        ("t1", "machine-translation", 0.5), ("t2", "bert", 0.6), ("t2", "transformer", 0.3),
    ],
    "DEPENDS_ON.Concept": [
        ("source", "target", "weight", "method", "reason"),
        ("bert", "transformer", 0.9, "model", "its papers use it"),
        ("bert", "language-model", 0.8, "model", "it is older"),
        ("transformer", "attention", 0.95, "model", "its papers use it"),
        ("transformer", "machine-translation", 0.4, "model", "it is older"),
        ("attention", "word-alignment", 0.6, "user", "an edit"),
        ("word-alignment", "machine-translation", 0.7, "model", "it is broader"),
    ],
    "DEPENDS_ON.Topic": [
        ("source", "target", "weight", "method", "reason"),
        ("t2", "t1", 0.8, "cross-entropy", "it explains it"),
        ("t1", "t0", 0.6, "cross-entropy", "it is older"),
    ],
    "CANDIDATE_DEPENDENCY.Concept": [
        ("source", "target", "weight", "method"), ("bert", "attention", 0.3, "refd"),
    ],
    "CANDIDATE_DEPENDENCY.Topic": [
        ("source", "target", "weight", "method"),
        ("t2", "t1", 0.8, "cross-entropy"), ("t2", "t1", 0.5, "information-flow"),
        ("t1", "t0", 0.6, "cross-entropy"), ("t0", "t2", 0.2, "word-similarity"),
    ],
    "SIMILAR_TO.Concept": [("source", "target", "weight"), ("attention", "word-alignment", 0.6)],
    "SIMILAR_TO.Topic": [("source", "target", "weight"), ("t1", "t2", 0.4)],
    "CORRELATED_WITH.Concept": [("source", "target", "weight"), ("attention", "transformer", 0.7)],
    "CORRELATED_WITH.Topic": [("source", "target", "weight"), ("t1", "t2", 0.3)],
    "NARROWER_THAN.Concept": [("source", "target", "weight"), ("bert", "language-model", 0.9)],
    "NARROWER_THAN.Topic": [("source", "target", "weight"), ("t2", "t1", 0.2)],
    "CITES": [
        ("source", "target"),
        ("attention", "alignment"), ("transformer", "attention"), ("bert", "transformer"), ("bert", "ngrams"),
        ("probing", "bert"),
    ],
    "CITES.Work": [
        ("source", "target"), ("attention", "10.1000/memory"), ("bert", "10.1000/memory"), ("bert", "W1"),
    ],
    "WRITTEN_BY": [
        ("source", "target", "position"),
        ("ngrams", "ada", 1), ("alignment", "bo", 1), ("attention", "bo", 1), ("attention", "ada", 2),
        ("transformer", "cy", 1), ("bert", "ada", 3), ("bert", "cy", 1), ("bert", "bo", 2),
        ("probing", "ada", 1), ("odd", "bo", 1),
    ],
    "PUBLISHED_IN": [
        ("source", "target", "position"),
        ("ngrams", "acl", 1), ("alignment", "cl", 1), ("attention", "acl", 1), ("bert", "acl", 1),
        ("bert", "cl", 2), ("probing", "acl", 1),
    ],
}
# fmt: on


def sample_rows():
    """A fresh copy of each table as a list of dicts, for a test to change."""
    return {key: [dict(zip(names, row, strict=True)) for row in rows] for key, (names, *rows) in ROWS.items()}


def to_tables(rows):
    return {key: pa.Table.from_pylist(table, TABLE_SCHEMAS[key]) for key, table in rows.items()}


def sample_tables():
    return to_tables(sample_rows())


def without(rows, **ids_by_label):
    """The rows without these nodes and their edges."""
    gone = {(label, node_id) for label, ids in ids_by_label.items() for node_id in ids}

    def nodes_of(key, row):
        if key not in EDGE_TABLES:
            return {(key, row["id"])}
        ends = EDGE_TABLES[key]
        return {(ends.source, row["source"]), (ends.target, row["target"]), ("Document", row.get("document"))}

    return {key: [row for row in table if not gone & nodes_of(key, row)] for key, table in rows.items()}


def next_generation():
    """One paper and one concept go, one paper comes, a map and some properties change, an edge turns."""
    rows = without(sample_rows(), Document=["odd", "probing"], Concept=["merge-step"])
    rows["Document"].append({"id": "gpt", "title": "Generative pretraining", "year": 2018})
    rows["Concept"].append({"id": "gpt", "name": "GPT"})
    for document in ("gpt", "attention"):
        rows["MENTIONS"].append({"source": document, "target": "gpt", "weight": 0.5, "rank": 4})
        rows["LINKED"].append({"source": "gpt", "target": "attention", "weight": 0.5, "document": document})
    rows["MENTIONS"].append({"source": "gpt", "target": "attention", "weight": 0.2, "rank": 5})
    rows["LINKED"][1]["phrase"] = "helps"
    rows["Document"][2].update(title="A new title", url=None, keywords=["new"])
    rows["DEPENDS_ON.Topic"][0].update(source="t1", target="t2")
    rows["CANDIDATE_DEPENDENCY.Topic"][1]["weight"] = 0.25
    return rows
