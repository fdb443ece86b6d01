"""Each concept's name and aliases, and the other ids that lead to it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits
from conceptatlas.analyse.corpus.joining.rows import numbered, numbers, with_columns
from conceptatlas.analyse.task import Inputs
from conceptatlas.store.corpus_tables import SCHEMAS
from conceptatlas.store.layers import Rows
from conceptatlas_ml.phrases.ids import concept_id

_LISTS = pa.list_(pa.string())


def known_names(inputs: Inputs) -> pa.Table:
    """The lexicon's, and then those that the shards found beside them."""
    terms = inputs.one("lexicon").table("terms", ["id", "concept", "name", "aliases"])
    new = [shard.table("names") for shard in inputs.each("mentions")]
    return pa.concat_tables([terms, *new], promote_options="default")


def named(ids: pa.Array, known: pa.Table) -> pa.Table:
    """`known` has `id`, `name` and `aliases`; of several rows for one id, the first counts."""
    known = known.filter(pc.is_in(known["id"], ids))  # The ids are the fewer, and so the ones to hash.
    found = known.take(pc.index_in(ids, value_set=known["id"].combine_chunks()))
    return pa.table(
        {
            "id": ids,
            "name": pc.coalesce(found["name"], pc.replace_substring(ids, "-", " ")),
            "aliases": found["aliases"].fill_null(pa.scalar([], _LISTS)),
        }
    )


def other_ids(concepts: pa.Table, uses: Rows) -> pa.Table:
    """An acronym leads to its most used meaning, which may be the concept that has it for an id."""
    aliased = np.flatnonzero(pc.list_value_length(concepts["aliases"]).to_numpy())
    aliased = aliased[np.argsort(-uses[aliased], kind="stable")]
    spelt = zip(aliased.tolist(), concepts.take(aliased).to_pylist(), strict=True)
    pairs = [(concept_id(each), row) for row, own in spelt for each in (own["name"], *own["aliases"])]
    holders = pc.index_in(
        pa.array([other for other, _ in pairs], pa.string()), concepts["id"].combine_chunks()
    )
    leads_to: dict[str, int] = {}
    for (other, row), holder in zip(pairs, holders.to_pylist(), strict=True):
        if holder is None or uses[holder] < uses[row]:
            leads_to.setdefault(other, row)
    return _alias_table(leads_to).sort_by("id")


def edited_names(concepts: pa.Table, edits: ConceptEdits) -> pa.Table:
    """`concepts` has at least those that the edits name."""
    if not (edits.merged or edits.renamed):
        return concepts
    rows = edits.rows_in(concepts["id"].combine_chunks())
    names, aliases = concepts["name"].to_pylist(), concepts["aliases"].to_pylist()
    for old, new in edits.merged.items():
        if old in rows and new in rows:
            former = (names[rows[old]], *aliases[rows[old]])
            aliases[rows[new]] = list(dict.fromkeys((*aliases[rows[new]], *former)))
    for identifier, name in edits.renamed.items():
        if (row := rows.get(identifier)) is not None:
            aliases[row] = [alias for alias in (names[row], *aliases[row]) if alias != name]
            names[row] = name
    return with_columns(concepts, name=pa.array(names, pa.string()), aliases=pa.array(aliases, _LISTS))


def edited_other_ids(others: pa.Table, ids: pa.Array, edits: ConceptEdits) -> pa.Table:
    """A merged concept's id leads to the other. So does a new name, unless it already leads somewhere."""
    rows, standing = edits.rows_in(ids), edits.standing(ids)
    others = numbered(others, concept=standing[numbers(others, "concept")]).cast(SCHEMAS["aliases"])

    def leading(pairs: dict[str, str]) -> pa.Table:
        places = {given: int(standing[rows[to]]) for given, to in pairs.items() if to in rows}
        return _alias_table({given: row for given, row in places.items() if row >= 0})

    every = pa.concat_tables([leading(edits.merged), others, leading(edits.former_names)]).sort_by("id")
    is_first = pc.not_equal(every["id"][1:], every["id"][:-1]).to_numpy()
    return every.filter(np.append(True, is_first)) if len(every) else every


def _alias_table(leads_to: dict[str, int]) -> pa.Table:
    return pa.table({"id": list(leads_to), "concept": list(leads_to.values())}, SCHEMAS["aliases"])
