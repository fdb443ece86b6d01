"""Joins the shards into the tables that `conceptatlas.corpus` describes."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from conceptatlas.corpus import SCHEMAS, TEXTS_PER_GROUP
from conceptatlas.documents import running_text
from conceptatlas.gathering.concepts import gather_concepts
from conceptatlas.gathering.people import gather_authors
from conceptatlas.gathering.shards import ShardRows
from conceptatlas.pipeline.task import Inputs, Settings
from conceptatlas.readers.references import resolve_references
from conceptatlas.store.artifact import Outputs


def run(inputs: Inputs, settings: Settings) -> Outputs:
    rows = ShardRows(inputs.each("documents"), settings["dropped"])
    documents = rows.one_per_document(inputs.each("documents"), "documents")
    parses = rows.one_per_document(
        inputs.each("parses"), "parses", ["language", "sentence_starts", "sentence_ends"]
    )
    maps = inputs.each("maps")
    found = {
        "mentions": rows.many_per_document(
            inputs.each("mentions"), "mentions", ["concept", "sentence", "start", "end", "nested", "termhood"]
        ),
        "map_concepts": rows.many_per_document(maps, "map_concepts", ["concept", "weight"]),
        "map_links": rows.many_per_document(
            maps, "map_links", ["source", "target", "weight", "sentence", "phrase"]
        ),
    }
    years = documents["year"].to_numpy().astype(np.float64)
    tables, warnings = gather_concepts(found, _known_names(inputs), years, settings)
    tables |= _documents_and_texts(documents, parses) | gather_authors(documents)
    tables["mixtures"] = rows.many_per_document(inputs.each("mixtures"), "mixtures", ["topic", "weight"])
    cited = resolve_references(documents)
    ids = documents["id"].combine_chunks()
    tables["citations"] = pa.table(
        {end: pc.index_in(cited[end], value_set=ids) for end in ("source", "target")}
    )

    outputs: dict[str, Any] = {
        f"{name}.parquet": tables[name].select(schema.names).cast(schema) for name, schema in SCHEMAS.items()
    }
    outputs["texts.parquet"] = partial(
        pq.write_table, outputs["texts.parquet"], row_group_size=TEXTS_PER_GROUP, use_dictionary=False
    )
    summary = _summary(tables) | {"topics": len(inputs.one("topic_model").array("alpha"))}
    return outputs | {"origins.parquet": rows.origins(), "summary.json": summary, "warnings.json": warnings}


def _known_names(inputs: Inputs) -> pa.Table:
    terms = inputs.one("lexicon").table("terms", ["id", "name", "aliases"])
    new = [shard.table("names") for shard in inputs.each("mentions")]
    return pa.concat_tables([terms, *new], promote_options="default")


def _documents_and_texts(documents: pa.Table, parses: pa.Table) -> dict[str, pa.Table]:
    parts = [documents[name].to_pylist() for name in ("title", "abstract", "text")]
    texts = list(map(running_text, *parts))
    described = documents.drop_columns("language")
    added = {
        "language": parses["language"],
        "length": [[len(text) - len(title) - 1 for text, title in zip(texts, parts[0], strict=True)]],
        "sentences": pc.list_value_length(parses["sentence_starts"]),
    }
    for name, column in added.items():
        described = described.append_column(name, column)
    with_texts = parses.append_column("abstract", documents["abstract"]).append_column("text", [texts])
    return {"documents": described, "texts": with_texts}


def _summary(tables: dict[str, pa.Table]) -> dict[str, Any]:
    documents = tables["documents"]
    years = pc.min_max(documents["year"]).as_py()
    return {
        "documents": len(documents),
        "concepts": len(tables["concepts"]),
        "title_only": int((documents["length"].to_numpy() == 0).sum()),
        "first_year": years["min"],
        "last_year": years["max"],
        "languages": dict(Counter(documents["language"].to_pylist())),
    }
