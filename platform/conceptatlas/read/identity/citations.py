"""Turns references into citations: of the atlas's documents, and of the works that it does not hold.

A reference goes by the digest of its spelling. Only one batch of them is in Python at a time.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.read.identity import keys
from conceptatlas.read.identity.garbled import may_be_garbled
from conceptatlas.read.identity.keys import Holdings, Index, Kind, Rows
from conceptatlas.read.identity.linking import Comparison, links
from conceptatlas.read.identity.reference_strings import Reference, parse_reference
from conceptatlas.read.identity.references import may_be_same_place, same_works, work_of
from conceptatlas.read.spreading import Cores
from conceptatlas.store.corpus_tables import SCHEMAS
from conceptatlas.store.documents import DOCUMENT_SCHEMA, Document, documents_from_table, fields_in, table_of
from conceptatlas.store.parquet import as_arrow, as_numpy, in_one_piece
from conceptatlas.store.piles import Pile

COMPARED = ("id", "title", "year", "authors", "venue", "url", "doi", "pages", "role", "other_ids")
# Once a reference has led to a work, `id` is the work's.
PARSED = pa.schema([*map(DOCUMENT_SCHEMA.field, COMPARED), ("volume", pa.string()), ("wording", pa.string())])
REFERENCE_SCHEMA = PARSED.append(pa.field("digest", pa.int64()))
BATCH_REFERENCES = 100_000


def reference_tables(documents: pa.Table) -> tuple[pa.Table, pa.Table]:
    """The distinct references that name something, and the `digest` of each that a `row` cites."""
    lists = in_one_piece(documents["references"])
    spellings = lists.flatten().dictionary_encode()
    texts = spellings.dictionary.to_pylist()
    digests = keys.digests_of(texts)
    parsed = {place: each for place, each in enumerate(map(parse_reference, texts)) if each}
    cites = [pc.list_parent_indices(lists), as_arrow(digests).take(spellings.indices)]
    table = table_of(list(parsed.values()), PARSED).append_column("digest", as_arrow(digests[list(parsed)]))
    return table, pa.table(cites, ["row", "digest"])


def references_in(table: pa.Table) -> list[Reference]:
    return list(map(Reference, *fields_in(table, Reference(""))))


class Matching:
    """The documents `sources` cite the spellings with these `digests`, which are among `references`."""

    def __init__(
        self, documents: Holdings, sources: Rows, digests: Rows, references: Iterable[pa.Table]
    ) -> None:
        self._documents, self._sources = documents, sources
        self._digests, self._cited, self._uses = np.unique(digests, return_inverse=True, return_counts=True)
        # For each spelling, the row of its document, or that in `_works`.
        self._document_of, self._work_of = documents.named(self._digests), np.full(len(self._digests), -1)
        self._open, self._works = Pile(REFERENCE_SCHEMA), Pile(SCHEMAS["works"])
        is_open = np.append(self._document_of < 0, False)
        for table in references:
            places = keys.places_in(self._digests, _digests_in(table))
            self._open.add(table.take(as_arrow(np.flatnonzero(is_open[places]))))
            is_open[places] = False

    def match_all(self) -> Iterator[tuple[pa.Table, Index]]:
        """Batch by batch, the references that led to works and their index, by which later ones find those."""
        for rows in self._batches():
            members, _ = self._match(*self._spelt(rows))
            yield table_of(members, PARSED), keys.index_of(members)

    def match_beside(self, earlier: Holdings, arrivals: Sequence[Document]) -> dict[str, int]:
        """Beside the references to earlier works. For each such work that may be an arrival, the document's row."""
        references, places = self._spelt(np.arange(len(self._open)))
        papers = [*references, *arrivals]
        rows = earlier.rows_like(keys.index_of(papers, keys.KEYS_SOUGHT), papers)
        known = references_in(earlier.read(PARSED.names, rows))
        return self._match(references, places, known)[1]

    def tables(self) -> dict[str, pa.Table]:
        """`citations`, `work_citations`, and `works` by id."""
        found = self._works.table()
        ids = found["id"].cast(pa.large_string()).combine_chunks()
        # A work that was exported and then added has its id still.
        named = (self._documents.named(keys.digests_of(part.to_pylist())) for part in found["id"].chunks)
        documents = np.concatenate([*named, [-1]])
        document_of = np.maximum(self._document_of, documents[self._work_of])
        kept = np.flatnonzero(documents[:-1] < 0)
        ranks = as_numpy(pc.rank(ids.take(as_arrow(kept)), tiebreaker="dense").cast(pa.int64())) - 1
        rows = np.full(len(documents), -1)
        rows[kept] = ranks
        return {
            "citations": edge_table(self._sources, document_of[self._cited], are_documents=True),
            "works": self._works.take(found.column_names, kept[np.unique(ranks, return_index=True)[1]]),
            "work_citations": edge_table(
                self._sources, rows[self._work_of][self._cited], are_documents=False
            ),
        }

    def _batches(self) -> list[Rows]:
        """References that may name one work are in one batch."""
        size, take = len(self._open), partial(self._open.take, PARSED.names)
        blocks = np.split(np.arange(size), range(BATCH_REFERENCES, size, BATCH_REFERENCES))
        if len(blocks) == 1:
            return blocks
        from scipy.sparse import coo_array, csgraph

        indexes = [keys.index_of(references_in(take(rows))) for rows in blocks]
        tests = Comparison({Kind.GARBLED: may_be_garbled, Kind.PLACE: may_be_same_place}, references_in)
        pairs = links(keys.joined(indexes, list(map(len, blocks))), take, tests, Cores(1))
        graph = coo_array((np.ones(len(pairs), bool), pairs.T), (size, size))
        groups = csgraph.connected_components(graph, directed=False)[1]
        order = np.argsort(groups, kind="stable")
        starts = np.unique(groups[order].searchsorted(groups[order][::BATCH_REFERENCES]))
        return np.split(order, starts[1:])

    def _spelt(self, rows: Rows) -> tuple[list[Reference], list[list[int]]]:
        """The distinct references in these rows, and the spellings of each."""
        table = self._open.take(REFERENCE_SCHEMA.names, rows)
        places = self._digests.searchsorted(_digests_in(table)).tolist()
        spelt: dict[Reference, list[int]] = {}
        for place, reference in sorted(zip(places, references_in(table), strict=True)):
            spelt.setdefault(reference, []).append(place)
        return list(spelt), list(spelt.values())

    def _match(
        self, references: list[Reference], places: list[list[int]], known: Sequence[Reference] = ()
    ) -> tuple[list[Reference], dict[str, int]]:
        uses = [int(self._uses[own].sum()) for own in places]
        papers = [*references, *known]
        rows = self._documents.rows_like(keys.index_of(papers, keys.KEYS_SOUGHT), papers)
        held = documents_from_table(self._documents.read(COMPARED, rows))
        works: list[Document] = []
        members: list[Reference] = []
        become: dict[str, int] = {}
        for document, group in same_works(held, papers, [*uses, *(0 for _ in known)]):
            new = [each for each in group if each < len(references)]
            earlier = [papers[each].id for each in group if each >= len(references)]
            own = [place for each in new for place in places[each]]
            if document is not None:
                self._document_of[own] = rows[document]
                become |= dict.fromkeys(earlier, int(rows[document]))
            elif new:
                work = (
                    Document(earlier[0])
                    if earlier
                    else work_of({references[each]: uses[each] for each in new})
                )
                self._work_of[own] = len(self._works) + len(works)
                works.append(work)
                members += (
                    replace(references[each], id=work.id, doi=references[each].doi or work.doi)
                    for each in new
                )
        self._works.add(table_of(works, SCHEMAS["works"]))
        return members, become


def edge_table(sources: Rows, targets: Rows, *, are_documents: bool) -> pa.Table:
    """Sorted, with no repeats and no loops."""
    is_kept = (targets >= 0) & ((targets != sources) | (not are_documents))
    pairs = np.unique(sources[is_kept].astype(np.int64) << 32 | targets[is_kept])
    return pa.table(list(map(as_arrow, np.divmod(pairs, 1 << 32))), ["source", "target"])


def taken_from(table: pa.Table, columns: Sequence[str], rows: Rows) -> pa.Table:
    return table.select(columns).take(as_arrow(rows)) if len(rows) else table.select(columns)[:0]


def citation_tables(documents: pa.Table) -> dict[str, pa.Table]:
    """`citations`, `works` and `work_citations`, of documents that are in no atlas."""
    references, cites = reference_tables(documents)
    index = keys.index_of(documents_from_table(documents.select(COMPARED)))
    held = Holdings.of(index, partial(taken_from, documents))
    matching = Matching(held, as_numpy(in_one_piece(cites["row"])), _digests_in(cites), [references])
    for _ in matching.match_all():
        pass
    return matching.tables()


def resolve_references(documents: pa.Table) -> pa.Table:
    """The pairs `source` cites `target` among the documents, as sorted ids."""
    pairs = citation_tables(documents)["citations"]
    ids = pa.table({end: documents["id"].take(pairs[end]) for end in pairs.column_names})
    return ids.sort_by([("source", "ascending"), ("target", "ascending")])


def _digests_in(table: pa.Table) -> Rows:
    return as_numpy(in_one_piece(table["digest"]))
