"""Each concept's name and aliases, and the other ids that lead to it."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.joining.concept_edits import ConceptEdits
from conceptatlas.store.corpus import SCHEMAS
from conceptatlas_ml.phrases.ids import concept_id


def name_concepts(
    ids: pa.Array, uses: NDArray[np.int64], known: pa.Table, edits: ConceptEdits
) -> tuple[pa.Array, pa.Array, pa.Table]:
    """`known` has `id`, `name` and `aliases`; of several rows for one id, the first counts."""
    found = known.take(pc.index_in(ids, value_set=known["id"].combine_chunks()))
    names: list[str] = pc.coalesce(found["name"], pc.replace_substring(ids, "-", " ")).to_pylist()
    aliased = np.flatnonzero(pc.fill_null(pc.list_value_length(found["aliases"]), 0).to_numpy())
    aliases: dict[int, list[str]] = dict(
        zip(aliased.tolist(), found["aliases"].take(aliased).to_pylist(), strict=True)
    )
    row_of = {identifier: row for row, identifier in enumerate(ids.to_pylist())}

    for old, new in edits.merged.items():
        if new in row_of and (place := pc.index(known["id"], old).as_py()) >= 0:
            former = [known["name"][place].as_py(), *(known["aliases"][place].as_py() or ())]
            aliases.setdefault(row_of[new], []).extend(former)
    # An acronym leads to its most used meaning, which may be the concept that has it for an id.
    leads_to: dict[str, int] = {}
    for row in sorted(aliases, key=lambda row: (-uses[row], row)):
        for other in map(concept_id, (names[row], *aliases[row])):
            if other not in row_of or uses[row_of[other]] < uses[row]:
                leads_to.setdefault(other, row)
    for old, new in edits.merged.items():
        if new in row_of:
            leads_to[old] = row_of[new]
    # A new name leads to its concept, unless it already leads to another.
    for given, concept in edits.former_names.items():
        if (standing := edits.merged.get(concept, concept)) in row_of:
            leads_to.setdefault(given, row_of[standing])
    for identifier, name in edits.renamed.items():
        if identifier in row_of:
            row = row_of[identifier]
            aliases[row] = [alias for alias in (names[row], *aliases.get(row, ())) if alias != name]
            names[row] = name

    others = pa.table({"id": list(leads_to), "concept": list(leads_to.values())}, SCHEMAS["aliases"]).sort_by(
        "id"
    )
    every_list = pa.array([aliases.get(row, ()) for row in range(len(names))], pa.list_(pa.string()))
    return pa.array(names, pa.string()), every_list, others
