"""What the documents cite, after a small change."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.rows import numbered, numbers
from conceptatlas.read.identity.references import citation_tables
from conceptatlas.store.corpus import Corpus
from conceptatlas.store.documents import DOCUMENT_SCHEMA
from conceptatlas.store.layers import Patch, Rows


def recent_citations(base: Corpus, now: Corpus, arrivals: Rows) -> dict[str, Patch]:
    """Patches to `citations`, `work_citations` and `works`. `now` has the arrivals, but not yet what they cite."""
    has_references = pc.list_value_length(now.stored(["references"], arrivals)["references"]).to_numpy().any()
    if not (has_references or len(base.column("works", "id")) or len(base.column("citations", "source"))):
        return {}
    tables = citation_tables(
        now.stored([each for each in DOCUMENT_SCHEMA.names if each not in ("abstract", "text")])
    )
    held = base.column("works", "id")
    places = pc.index_in(tables["works"]["id"], held).fill_null(-1).to_numpy().copy()
    is_new = places < 0
    places[is_new] = len(held) + np.arange(is_new.sum())
    cited = tables["work_citations"]
    tables["work_citations"] = numbered(cited, target=places[numbers(cited, "target")])
    patches = {"works": Patch(tables["works"].filter(is_new), places[is_new])}
    for name in ("citations", "work_citations"):
        owners = np.unique(np.setxor1d(_keys(base.table(name)), _keys(tables[name])) >> 32)
        patches[name] = Patch(tables[name].filter(np.isin(numbers(tables[name], "source"), owners)), owners)
    return patches


def _keys(edges: pa.Table) -> Rows:
    return np.asarray(numbers(edges, "source").astype(np.int64) << 32 | numbers(edges, "target"))
