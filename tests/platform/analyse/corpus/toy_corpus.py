"""A corpus artifact made straight from marked text, so that a test controls every count."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.corpus import concept_cues, concept_pairs, concept_relations, concept_terms
from conceptatlas.analyse.corpus.relation_tables import edge_table
from conceptatlas.analyse.task import Inputs
from conceptatlas.store.artifact import write_artifact
from conceptatlas.store.corpus_tables import SCHEMAS
from conceptatlas.store.documents import Document, documents_to_table
from conceptatlas.store.shards import write_shard
from conceptatlas_ml.dependencies.edges import Edges
from conceptatlas_ml.phrases.ids import concept_id

MARKED = re.compile(r"\[([^]]+)]")


@dataclass
class Paper:
    """Sentence 0 is the title, and [brackets] mark the concepts."""

    sentences: list
    year: int | None = None
    language: str = "en"
    topics: dict = field(default_factory=lambda: {0: 1.0})
    cites: tuple = ()
    book: str = ""
    position: int | None = None


def toy_inputs(root, papers, unlisted=(), definitions=None):
    """`definitions` gives a concept's id the number of its paper, and the sentence."""
    root.mkdir(exist_ok=True)
    names = {concept_id(name): name for paper in papers for name in MARKED.findall(" ".join(paper.sentences))}
    ids = sorted(names)
    rows = {name: [] for name in (*SCHEMAS, "stored")}
    for number, paper in enumerate(papers):
        _add_paper(rows, number, paper, ids)
    uses = Counter(use["concept"] for use in rows["uses"])
    rows["concepts"] = [
        {"id": key, "name": names[key], "documents": uses[row], "uses": uses[row], "termhood": 0.8}
        | {"listed": key not in unlisted, "kind": "method" if key.endswith("ing") else "other"}
        | dict(zip(("defined_in", "definition"), (definitions or {}).get(key, ()), strict=False))
        for row, key in enumerate(ids)
    ]
    topics = 1 + max(topic for paper in papers for topic in paper.topics)
    tables = {f"{name}.parquet": pa.Table.from_pylist(rows[name], SCHEMAS[name]) for name in SCHEMAS}
    shard = write_shard(root, documents_to_table(rows["stored"])).artifacts["documents"]
    summary = {"documents": len(papers), "concepts": len(ids), "topics": topics, "shards": [shard.reference]}
    return Inputs(
        {
            "corpus": [write_artifact(root, "derived/corpus", tables | {"summary.json": summary})],
            "topics": [write_artifact(root, "derived/topics", _topic_tables(papers, rows["uses"], topics))],
        }
    )


def with_concept_relations(inputs, required=(), forbidden=(), method="default", blocks=1):
    """The inputs of the stage between topics."""
    made, root = dict(inputs.by_name), inputs.one("corpus").root
    chosen = {"method": method, "seed": 0, "required": required, "forbidden": forbidden, "blocks": blocks}
    for stage in (concept_cues, concept_terms, concept_pairs, concept_relations):
        numbers = range(blocks if stage in (concept_cues, concept_pairs) else 1)
        outputs = [stage.run(Inputs(made), chosen | {"block": block}) for block in numbers]
        made[stage.__name__.rpartition(".")[2]] = [
            write_artifact(root, lambda digest: f"derived/{digest}", each) for each in outputs
        ]
    return Inputs(made)


def _add_paper(rows, number, paper, ids):
    text, starts, ends, found = "", [], [], {}
    for sentence, marked in enumerate(paper.sentences):
        starts.append(len(text))
        for place, piece in enumerate(MARKED.split(marked)):
            if place % 2:
                concept = ids.index(concept_id(piece))
                found.setdefault(concept, []).append(sentence)
                span = {"sentence": sentence, "start": len(text), "end": len(text) + len(piece)}
                rows["mentions"].append({"document": number, "concept": concept, "nested": False} | span)
            text += piece
        ends.append(len(text))
        text += "\n"
    rows["stored"].append(Document(f"P{number:03}", text[: ends[0]], text=text[ends[0] + 1 :]))
    rows["origins"].append({"shard": 0, "row": number, "sentence_starts": starts, "sentence_ends": ends})
    rows["id_order"].append({"row": number})
    described = {"year": paper.year, "language": paper.language, "sentences": len(starts)}
    described |= {"title": text[: ends[0]], "book": paper.book, "position": paper.position}
    rows["documents"].append({"id": f"P{number:03}", "length": len(text) - ends[0] - 1} | described)
    for rank, (concept, sentences) in enumerate(sorted(found.items()), start=1):
        entry = {"document": number, "concept": concept}
        counts = {"count": len(sentences), "whole": len(sentences)}
        rows["uses"].append(entry | counts | {"in_title": sentences[0] == 0, "first_sentence": sentences[0]})
        rows["map_concepts"].append(entry | {"rank": rank, "weight": 1.0})
    rows["mixtures"] += [
        {"document": number, "topic": topic, "weight": w} for topic, w in paper.topics.items()
    ]
    rows["citations"] += [{"source": number, "target": cited} for cited in paper.cites]


def _topic_tables(papers, uses, topics):
    counts = Counter()
    for use in uses:
        for topic, weight in papers[use["document"]].topics.items():
            counts[topic, use["concept"]] += weight
    features = [
        {"topic": t, "concept": c, "weight": n / counts.total()} for (t, c), n in counts.most_common()
    ]
    schema = pa.schema({"topic": pa.int32(), "concept": pa.int32(), "weight": pa.float64()})
    named = {"id": [f"t{n + 1}" for n in range(topics)], "name": [f"subject {n + 1}" for n in range(topics)]}
    flat = edge_table(Edges(*np.zeros((3, 0), int)))
    return {
        "topics.parquet": pa.table(named),
        "narrower_than.parquet": flat,
        "features.parquet": pa.Table.from_pylist(features, schema),
    }
