"""The corpus's tables. A `document` or `concept` column holds a row number.

At a refresh, documents follow the shards, and concepts, works and authors are sorted by id. Until the next one a
row keeps its number, and new ones are appended.
"""

import pyarrow as pa

_ROW, _STRINGS = pa.int32(), pa.list_(pa.string())
_COLUMNS: dict[str, dict[str, pa.DataType]] = {
    # `length` counts the characters after the title, so 0 means that there is only a title.
    # `role` and `citation_count` are those that the source states. `times_cited` counts the citations here too.
    "documents": {
        "id": pa.string(),
        "title": pa.string(),
        "year": pa.int32(),
        "authors": _STRINGS,
        "venue": pa.string(),
        "booktitle": pa.string(),
        "url": pa.string(),
        "doi": pa.string(),
        "language": pa.string(),
        "label": pa.string(),
        "keywords": _STRINGS,
        "citation_count": pa.int64(),
        "times_cited": pa.int64(),
        "other_venues": _STRINGS,
        "pages": pa.string(),
        "retracted": pa.bool_(),
        "role": pa.string(),
        "book": pa.string(),
        "position": pa.int32(),
        "length": pa.int32(),
        "sentences": pa.int32(),
    },
    # Row for row with the documents: where each one's text is, and its sentences. Sentence 0 is the title.
    "origins": {
        "shard": _ROW,
        "row": _ROW,
        "sentence_starts": pa.list_(pa.int32()),
        "sentence_ends": pa.list_(pa.int32()),
    },
    # The documents' rows, in the order of their ids.
    "id_order": {"row": _ROW},
    # Whatever is in a map, or in the text of two papers. `documents` counts maps, and `uses` texts.
    # Those that are not `listed` ("paper", "result") are no nodes of the graph. A `definition` may be null.
    "concepts": {
        "id": pa.string(),
        "name": pa.string(),
        "aliases": _STRINGS,
        "documents": pa.int32(),
        "uses": pa.int32(),
        "first_year": pa.int32(),
        "termhood": pa.float32(),
        "listed": pa.bool_(),
        "kind": pa.string(),
        "definition": pa.string(),
        "defined_in": _ROW,
    },
    # Other ids that lead to a concept: those of its acronyms, and of names that an edit replaced.
    "aliases": {"id": pa.string(), "concept": _ROW},
    # Every occurrence, by document and then by place. A `nested` one lies inside a longer phrase.
    "mentions": {
        "document": _ROW,
        "concept": _ROW,
        "sentence": pa.int32(),
        "start": pa.int32(),
        "end": pa.int32(),
        "nested": pa.bool_(),
    },
    # The mentions summed for each document and concept. `whole` counts those that are not nested.
    "uses": {
        "document": _ROW,
        "concept": _ROW,
        "count": pa.int32(),
        "whole": pa.int32(),
        "in_title": pa.bool_(),
        "first_sentence": pa.int32(),
    },
    # The maps. `rank` counts from 1; a link that no sentence supports has a null `sentence`.
    "map_concepts": {"document": _ROW, "concept": _ROW, "rank": pa.int32(), "weight": pa.float64()},
    "map_links": {
        "document": _ROW,
        "source": _ROW,
        "target": _ROW,
        "weight": pa.float64(),
        "sentence": pa.int32(),
        "phrase": pa.string(),
        "relation": pa.string(),
    },
    # How many maps say that one concept is used for another, or evaluates it.
    "stated_links": {"source": _ROW, "target": _ROW, "relation": pa.string(), "documents": pa.int32()},
    "mixtures": {"document": _ROW, "topic": _ROW, "weight": pa.float64()},
    "citations": {"source": _ROW, "target": _ROW},
    # What documents cite and the atlas does not hold. The `target` of a work's citation is its row.
    "works": {
        "id": pa.string(),
        "title": pa.string(),
        "year": pa.int32(),
        "authors": _STRINGS,
        "doi": pa.string(),
        "url": pa.string(),
    },
    "work_citations": {"source": _ROW, "target": _ROW},
    "authors": {"id": pa.string(), "name": pa.string()},
    "authorships": {"document": _ROW, "author": _ROW, "position": pa.int32()},
}
SCHEMAS = {name: pa.schema(columns) for name, columns in _COLUMNS.items()}
# Those that have a row, or many, for each document.
BY_DOCUMENT = frozenset(
    {"documents", "origins", "citations", "work_citations"}
    | {name for name, columns in _COLUMNS.items() if "document" in columns}
)
