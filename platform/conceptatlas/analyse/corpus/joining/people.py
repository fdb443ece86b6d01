"""Authors and venues: one node for each, however its name is spelt."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.rows import first_of_each, with_places
from conceptatlas.store.corpus_tables import SCHEMAS
from conceptatlas.store.files import digest_of

# Well under what Neo4j can index.
LONGEST_ID = 200


def slug(name: str) -> str:
    """The same for names that differ only in case, accents or punctuation."""
    if not name.isascii():
        name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    words = "-".join(re.findall(r"\w+", name.casefold()))
    return words if 0 < len(words) <= LONGEST_ID else f"{words[:40]}-{digest_of(name)}".lstrip("-")


def author_id(name: str) -> str:
    family, _, given = name.partition(",")
    return slug(f"{given} {family}")


def commonest_spellings(ids: pa.Array, names: pa.Array) -> pa.Table:
    """`id` and `name`, sorted by id."""
    pairs = pa.table({"id": ids, "name": names}, SCHEMAS["authors"])
    counted = pairs.group_by(["id", "name"], use_threads=False).aggregate([([], "count_all")])
    ranked = counted.sort_by([("id", "ascending"), ("count_all", "descending"), ("name", "ascending")])
    firsts = pc.index_in(pc.unique(ranked["id"]), ranked["id"].combine_chunks())
    return ranked.select(["id", "name"]).take(firsts)


def gather_authors(documents: pa.Table) -> dict[str, pa.Table]:
    lists, id_lists = (documents[name].combine_chunks() for name in ("authors", "author_ids"))
    names, document = lists.flatten(), pc.list_parent_indices(lists).to_numpy()
    has_id = pc.list_value_length(id_lists).to_numpy()[document] > 0
    spelt = names.filter(~has_id).dictionary_encode()
    made = pa.array(map(author_id, spelt.dictionary.to_pylist()), pa.string()).take(spelt.indices)
    ids = pc.replace_with_mask(pc.replace_with_mask(names, has_id, id_lists.flatten()), ~has_id, made)
    authors = commonest_spellings(ids, names)
    author = pc.index_in(ids, value_set=authors["id"].combine_chunks())
    # Namesakes on one paper cannot be told apart, and two nodes share one edge at most.
    authorships = first_of_each(pa.table({"document": document, "author": author}), ("document", "author"))
    return {"authors": authors, "authorships": with_places(authorships, "position")}


def gather_venues(first: pa.Array, others: pa.Array) -> tuple[pa.Table, pa.Table]:
    """The venues, and each document's: its own, and then a joint conference's others."""
    names = pa.concat_arrays([first, others.flatten()])
    documents = np.concatenate([np.arange(len(first)), pc.list_parent_indices(others).to_numpy()])
    encoded = names.dictionary_encode()
    slugs = pa.array([slug(name) if name else None for name in encoded.dictionary.to_pylist()], pa.string())
    ids = slugs.take(encoded.indices)
    venues = commonest_spellings(ids.drop_null(), names.filter(ids.is_valid()))
    rows = pc.index_in(slugs, value_set=venues["id"].combine_chunks()).take(encoded.indices)
    edges = pa.table({"document": documents, "venue": rows}).drop_null()
    return venues, with_places(first_of_each(edges, ("document", "venue")).sort_by("document"), "position")
