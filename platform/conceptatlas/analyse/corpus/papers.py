"""Each paper's role, and what it introduced or teaches."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy.sparse import csr_array

from conceptatlas.analyse.corpus.paper_notes import read_roles
from conceptatlas.analyse.corpus.paper_terms import listed_uses, taught_by
from conceptatlas.analyse.task import Inputs, Settings
from conceptatlas.store.artifact import Outputs
from conceptatlas.store.corpus import PART_DOCUMENTS, Corpus
from conceptatlas.store.documents import running_text
from conceptatlas_ml.papers.introductions import Mentions, Uses, introductions
from conceptatlas_ml.papers.role_names import Role
from conceptatlas_ml.papers.timeline import whole_years

Values = NDArray[Any]
_INTRODUCE_NOTHING = (Role.NOTICE, Role.SURVEY, Role.TUTORIAL, Role.REPORT, Role.LESSON)


def run(inputs: Inputs, settings: Settings) -> Outputs:
    corpus = Corpus(inputs.one("corpus"))
    roles = read_roles(inputs.each("paper_notes"))
    introduces = pa.table(list(_introductions(corpus, roles)), names=["document", "concept", "weight"])
    return {
        "roles.parquet": pa.table({"role": roles.astype(np.int32)}),
        "introduces.parquet": introduces.sort_by("document"),
        "teaches.parquet": taught_by(corpus, np.arange(len(roles)), roles),
    }


def _introductions(corpus: Corpus, roles: Values) -> tuple[Values, ...]:
    is_name = np.asarray(pc.match_substring_regex(corpus.column("concepts", "name"), r"\p{Lu}"))
    is_phrase = np.asarray(pc.match_substring(corpus.column("concepts", "id"), "-"))
    pieces, so_far = [], 0
    for documents, part in corpus.parts():
        uses, rows = listed_uses(part)
        # One word inside a longer phrase is seldom an idea by itself.
        eligible = (part.array("uses", "whole")[rows] > 0) | (uses.in_title & is_phrase[uses.concept])
        eligible &= ~np.isin(roles[documents], _INTRODUCE_NOTHING)[uses.document]
        use = uses.find(part.array("mentions", "document"), part.array("mentions", "concept"))
        may_name = np.append(eligible & (uses.in_title | is_name[uses.concept]), False)
        kept = may_name[use] & ~part.array("mentions", "nested")
        spans = [part.array("mentions", name)[kept] for name in ("start", "end")]
        own = documents[uses.document].astype(np.int32), uses.concept, uses.in_title
        pieces.append((*own, eligible, use[kept] + so_far, *spans))
        so_far += len(rows)
    document, concept, in_title, eligible, *mentions = map(np.concatenate, zip(*pieces, strict=True))
    del pieces
    ends = corpus.array("citations", "source"), corpus.array("citations", "target")
    return introductions(
        Uses(document, concept, in_title),
        Mentions(*mentions),
        csr_array((np.ones(len(ends[0]), np.float32), ends), shape=(len(roles), len(roles))),
        years=whole_years(corpus.array("documents", "year")),
        texts=_Texts(corpus),
        is_name=is_name,
        eligible=eligible,
    )


class _Texts(Sequence[str]):
    """The running texts, for one who asks in rising order. It holds one part of them."""

    def __init__(self, corpus: Corpus) -> None:
        self._rows, columns = np.arange(corpus.summary["documents"]), ("title", "abstract", "text")
        self._from = lru_cache(1)(
            lambda start: corpus.stored(columns, self._rows[start : start + PART_DOCUMENTS]).columns
        )

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, row: Any) -> Any:
        place = row % PART_DOCUMENTS
        return running_text(*(column[place].as_py() for column in self._from(row - place)))
