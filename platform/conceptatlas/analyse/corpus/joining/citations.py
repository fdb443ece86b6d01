"""What the documents cite: all of them at a refresh, and those of a small change."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa

from conceptatlas.analyse.corpus.joining.rows import numbers, places_among, rows_for
from conceptatlas.analyse.corpus.joining.shards import Shards
from conceptatlas.read.identity import keys
from conceptatlas.read.identity.citations import COMPARED, PARSED, Matching, edge_table, taken_from
from conceptatlas.read.identity.keys import Holdings, Read, Rows
from conceptatlas.read.identity.stored import rows_in
from conceptatlas.store.artifact import Artifact, Outputs
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.documents import documents_from_table
from conceptatlas.store.layers import Patch
from conceptatlas.store.parquet import TableWriter, as_arrow

# So that a few of the works' references can be read without the rest.
_REFERENCES_PER_GROUP = 1024


def every_citation(shards: Sequence[Shards], documents: pa.Table) -> tuple[dict[str, pa.Table], Outputs]:
    """`citations`, `work_citations` and `works`. Then the files by which `recent_citations` finds its way."""
    identities = shards[0].inputs.each("identities")
    live = [rows for shard in shards for rows in shard.live.values()]
    shard_of, row_of = (
        np.repeat(np.arange(len(live)), list(map(len, live))),
        np.concatenate(live, dtype=np.int64),
    )
    matching = _matching(shards, _holdings(identities, shard_of, row_of, partial(taken_from, documents)))
    references, indexes, sizes = TableWriter(PARSED, _REFERENCES_PER_GROUP), [], []
    for table, index in matching.match_all():
        references.add(table)
        indexes.append(index)
        sizes.append(len(table))
    return matching.tables(), {
        "work_references.parquet": references,
        "work_keys.npy": keys.joined(indexes, sizes),
        "identities.json": [each.reference for each in identities],
    }


def recent_citations(base: Corpus, now: Corpus, arrivals: Shards) -> dict[str, Patch]:
    """Patches to `citations`, `work_citations` and `works`. `now` has the arrivals, but not yet what they cite."""
    stored, rows = base.layers.base, arrivals.documents
    identities = [Artifact(stored.root, **each) for each in stored.json("identities")]
    shard_of, row_of = (now.array("origins", name) for name in ("shard", "row"))
    matching = _matching(
        [arrivals],
        _holdings([*identities, *arrivals.inputs.each("identities")], shard_of, row_of, now.stored),
    )
    earlier = Holdings.of(stored.array("work_keys"), partial(rows_in, stored, "work_references"))
    papers = documents_from_table(arrivals.one_per_document("documents", COMPARED))
    become = matching.match_beside(earlier, papers)
    become = {name: row for name, row in become.items() if row in rows}
    tables, held = matching.tables(), base.column("works", "id")

    work_rows = rows_for(tables["works"]["id"].combine_chunks(), held)
    is_new = work_rows >= len(held)
    inside, outside = _ends(tables["citations"]), _ends(tables["work_citations"])
    outside[1] = work_rows[outside[1]]

    # The older documents that cited a work which has now come cite the document.
    document_of, citers = np.full(len(held) + 1, -1), rows[:0]
    if become:
        document_of[places_among(pa.array(list(become), pa.string()), held)] = list(become.values())
        sources, works = _ends(base.table("work_citations"))
        citers = np.setdiff1d(sources[document_of[works] >= 0], rows)
        sources, works = _ends(base.layers.table("work_citations", ["source", "target"], citers))
        before = _ends(base.layers.table("citations", ["source", "target"], citers))
        inside = np.hstack([inside, before, [sources, document_of[works]]])
        outside = np.hstack([outside, [sources, np.where(document_of[works] < 0, works, -1)]])
    owners = np.union1d(rows, citers)
    return {
        "works": Patch(tables["works"].take(as_arrow(np.flatnonzero(is_new))), work_rows[is_new]),
        "citations": Patch(edge_table(*inside, are_documents=True), owners),
        "work_citations": Patch(edge_table(*outside, are_documents=False), owners),
    }


def _holdings(identities: Sequence[Artifact], shards: Rows, rows: Rows, read: Read) -> Holdings:
    """`shards` and `rows` say where each of the corpus's documents is stored."""
    documents = np.full((len(identities), rows.max() + 2), -1)
    documents[shards, rows] = np.arange(len(rows))
    return Holdings(lambda: zip((each.array("keys") for each in identities), documents, strict=True), read)


def _matching(parts: Sequence[Shards], documents: Holdings) -> Matching:
    cites = pa.concat_tables(part.many_per_document("references", "cites", ["digest"]) for part in parts)
    references = (each.table("references") for each in parts[0].inputs.each("references"))
    return Matching(documents, numbers(cites, "document"), numbers(cites, "digest"), references)


def _ends(edges: pa.Table) -> Rows:
    return np.array([numbers(edges, "source"), numbers(edges, "target")], np.int64)
