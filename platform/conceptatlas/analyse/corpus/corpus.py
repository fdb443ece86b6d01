"""Joins the shards into the tables that `conceptatlas.store.corpus` describes."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.concepts import gather_concepts
from conceptatlas.analyse.corpus.joining.people import gather_authors
from conceptatlas.analyse.corpus.joining.shards import ShardRows
from conceptatlas.analyse.corpus.joining.texts import lengths_after_titles, write_texts
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.read.identity.references import citation_tables
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import SCHEMAS
from conceptatlas.store.documents import DOCUMENT_SCHEMA


def run(inputs: Inputs, settings: Settings) -> Outputs:
    rows = ShardRows(inputs.each("documents"), settings["dropped"])
    tables = _described(rows, inputs)
    concepts, warnings = gather_concepts(
        _found(rows, inputs), _known_names(inputs), tables["documents"], settings
    )
    tables |= concepts
    tables["mixtures"] = rows.many_per_document(inputs.each("mixtures"), "mixtures", ["topic", "weight"])
    return {
        "texts.parquet": partial(write_texts, rows, inputs.each("documents"), inputs.each("parses")),
        **{
            f"{name}.parquet": table.select(SCHEMAS[name].names).cast(SCHEMAS[name])
            for name, table in tables.items()
        },
        "origins.parquet": rows.origins(),
        "summary.json": _summary(tables) | {"topics": len(inputs.one("topic_model").array("alpha"))},
        "warnings.json": warnings,
    }


def _described(rows: ShardRows, inputs: Inputs) -> dict[str, pa.Table]:
    """The documents without their texts, their authors, and what they cite."""
    columns = [name for name in DOCUMENT_SCHEMA.names if name not in ("abstract", "text", "language")]
    documents = rows.one_per_document(inputs.each("documents"), "documents", columns)
    parses = rows.one_per_document(inputs.each("parses"), "parses", ["language", "sentence_starts"])
    cited = citation_tables(documents)
    added = {
        "times_cited": _times_cited(documents["citation_count"], cited["citations"]["target"]),
        "language": parses["language"],
        "length": [lengths_after_titles(rows, inputs.each("documents"))],
        "sentences": pc.list_value_length(parses["sentence_starts"]),
    }
    for name, column in added.items():
        documents = documents.append_column(name, column)
    return {"documents": documents.select(SCHEMAS["documents"].names), **cited, **gather_authors(documents)}


def _times_cited(stated: pa.ChunkedArray, targets: pa.ChunkedArray) -> pa.ChunkedArray:
    """Never null where there are citations, since Cypher's descending order puts nulls first."""
    if not len(targets):
        return stated
    return pc.max_element_wise(stated, np.bincount(targets.to_numpy(), minlength=len(stated)))


def _found(rows: ShardRows, inputs: Inputs) -> dict[str, pa.Table]:
    maps = inputs.each("maps")
    return {
        "mentions": rows.many_per_document(
            inputs.each("mentions"),
            "mentions",
            ["concept", "sentence", "start", "end", "nested", "termhood", "kind"],
        ),
        "glosses": rows.many_per_document(inputs.each("mentions"), "glosses", ["concept", "chance", "text"]),
        "map_concepts": rows.many_per_document(maps, "map_concepts", ["concept", "weight"]),
        "map_links": rows.many_per_document(
            maps, "map_links", ["source", "target", "weight", "sentence", "phrase", "relation"]
        ),
    }


def _known_names(inputs: Inputs) -> pa.Table:
    terms = inputs.one("lexicon").table("terms", ["id", "concept", "name", "aliases"])
    new = [shard.table("names") for shard in inputs.each("mentions")]
    return pa.concat_tables([terms, *new], promote_options="default")


def _summary(tables: dict[str, pa.Table]) -> dict[str, Any]:
    documents = tables["documents"]
    years = pc.min_max(documents.filter(pc.field("role") != "lesson")["year"]).as_py()
    return {
        "documents": len(documents),
        "concepts": len(tables["concepts"]),
        "title_only": int((documents["length"].to_numpy() == 0).sum()),
        "first_year": years["min"],
        "last_year": years["max"],
        "languages": dict(Counter(documents["language"].to_pylist())),
    }
