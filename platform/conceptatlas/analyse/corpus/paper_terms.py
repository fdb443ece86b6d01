"""What can be told of a paper by itself, or by its book: its role, and what it is about or teaches."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from conceptatlas.analyse.corpus.teaching import teaches
from conceptatlas.store.corpus import Corpus
from conceptatlas_ml.papers.aboutness import aboutness
from conceptatlas_ml.papers.introductions import Uses
from conceptatlas_ml.papers.role_names import OVERVIEWS, Role
from conceptatlas_ml.papers.roles import roles_of
from conceptatlas_ml.retrieval.postings import Postings

Values = NDArray[Any]


def roles_in(part: Corpus) -> NDArray[np.int8]:
    stored = part.stored(["title", "abstract", "booktitle", "role"])
    return roles_of(*(column.combine_chunks() for column in stored.columns))


def listed_uses(part: Corpus) -> tuple[Uses, Values]:
    """The uses of the concepts that are nodes of the graph, and their rows among all uses."""
    rows = np.flatnonzero(part.array("concepts", "listed")[part.array("uses", "concept")])
    return Uses(*(part.array("uses", name)[rows] for name in ("document", "concept", "in_title"))), rows


def taught_by(corpus: Corpus, documents: Values, roles: Values) -> pa.Table:
    """`roles` is row for row with these documents, among which must be all of a book's lessons."""
    teaching = np.isin(roles, (Role.LESSON, *OVERVIEWS))
    part = corpus.part(documents[teaching])
    uses, rows = listed_uses(part)
    counts, whole = (part.array("uses", name)[rows] for name in ("count", "whole"))
    weights = teaches(part, uses, counts, whole, roles[teaching])
    edges = {"document": documents[teaching][uses.document], "concept": uses.concept, "weight": weights}
    return pa.table(edges).filter(weights > 0)


def about(part: Corpus) -> Postings:
    """How far each paper is about each of its concepts."""
    uses, rows = listed_uses(part)

    def by_use(table: str, chosen: Values | slice, values: Values) -> NDArray[np.float32]:
        use = uses.find(part.array(table, "document")[chosen], part.array(table, "concept")[chosen])
        greatest = np.zeros(len(rows), np.float32)
        np.maximum.at(greatest, use[use >= 0], values[use >= 0].astype(np.float32))
        return greatest

    titled = np.flatnonzero(part.array("mentions", "sentence") == 0)
    covered = part.array("mentions", "end")[titled] - part.array("mentions", "start")[titled]
    # Inside a longer phrase, the title is about something narrower.
    covered = np.where(part.array("mentions", "nested")[titled], covered / 3, covered)
    title_lengths = np.asarray(pc.utf8_length(part.column("documents", "title")))
    weights = aboutness(
        title_share=by_use("mentions", titled, covered) / np.maximum(title_lengths[uses.document], 1),
        map_weight=by_use("map_concepts", slice(None), part.array("map_concepts", "weight")),
        count=part.array("uses", "count")[rows],
        sentences=part.array("documents", "sentences")[uses.document],
        first_sentence=part.array("uses", "first_sentence")[rows],
    )
    kept = weights > 0
    return Postings.of_entries(
        part.summary["documents"], uses.document[kept], uses.concept[kept], weights[kept]
    )
